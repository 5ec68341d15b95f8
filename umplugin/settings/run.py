"""Settings of a run."""

from umplugin.core.section import Amount, Count, Section, Share, setting


class RunSettings(Section):
    """A run."""

    analyses: list[str] = setting([], "The analyses to run, with those they need; empty for all.")
    workers: Count = setting(2, "Courses analysed at once, each in a process of its own.")
    scheduler: str = setting("", "Address of a Dask scheduler whose workers analyse the courses.")
    minutes: Amount = setting(
        0, "Start no course after this long, and leave the rest to the next run; 0 for no limit."
    )
    outages: Count = setting(
        3, "Courses in a row that find the database unreachable before the run gives up."
    )
    purge_share: Share = setting(0.2, "Share of the store's people or courses that a run may purge unasked.")
    keep_days: Amount = setting(
        0, "Remove a course, typed entries too, this long after its last activity; 0 for never."
    )
    keep_unchosen_days: Amount = setting(
        30, "How long results stay once the settings no longer choose their course."
    )
    keep_missing_days: Amount = setting(
        30, "How long typed entries stay once the LMS no longer has their course."
    )
    same_course_share: Share = setting(
        0.5,
        "Share of people and activities that files must have in common with a "
        "stored course to count as a newer copy of it.",
    )
