"""Settings of a run."""

from pydantic import Field

from umplugin.settings.section import Section


class RunSettings(Section):
    """A run."""

    analyses: list[str] = Field([], description="The analyses to run, with those they need; empty for all.")
    workers: int = Field(2, ge=1, description="Courses analysed at once, each in a process of its own.")
    scheduler: str = Field("", description="Address of a Dask scheduler whose workers analyse the courses.")
    minutes: float = Field(
        0,
        ge=0,
        description="Start no course after this long, and leave the rest to the next run; 0 for no limit.",
    )
    outages: int = Field(
        3, ge=1, description="Courses in a row that find the database unreachable before the run gives up."
    )
    purge_share: float = Field(
        0.2, ge=0, le=1, description="Share of the store's people or courses that a run may purge unasked."
    )
    keep_days: float = Field(
        0,
        ge=0,
        description="Remove a course, typed entries too, this long after its last activity; 0 for never.",
    )
    keep_unchosen_days: float = Field(
        30, ge=0, description="How long results stay once the settings no longer choose their course."
    )
    keep_missing_days: float = Field(
        30, ge=0, description="How long typed entries stay once the LMS no longer has their course."
    )
    same_course_share: float = Field(
        0.5,
        ge=0,
        le=1,
        description="Share of people and activities that files must have in common with a "
        "stored course to count as a newer copy of it.",
    )
