"""Settings of reading files."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from umplugin.settings.section import Section


def _listed(value: Any) -> Any:
    """So that `--set files.staff=3,4` needs no brackets."""
    if isinstance(value, str | int):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return value


Words = Annotated[list[str], BeforeValidator(_listed)]


class FileSettings(Section):
    """Reading files."""

    date_order: Literal["", "dmy", "mdy", "ymd"] = Field(
        "", description="Order of day, month and year, for files whose dates can be read in several ways."
    )
    year: int | None = Field(
        None, ge=1970, le=2099, description="Year of the earliest row, for files whose dates have no year."
    )
    timezone: str = Field("", description="Time zone of the files' clock times, if it is not the course's.")
    encoding: str = Field("", description="Text encoding, such as cp1250; empty to tell it from the content.")
    staff: Words = Field([], description="Ids or names of people who are staff, whatever the files show.")
    students: Words = Field([], description="Ids or names of people who are students, whatever files show.")
    bad_share: float = Field(0.02, ge=0, lt=1, description="Share of unreadable rows that refuses a file.")
    max_megabytes: int = Field(2000, ge=1, description="Largest size of one file or archive, unpacked.")
    max_ratio: int = Field(
        500, ge=1, description="Most times its own size that a file may unpack to, once it passes 50 MB."
    )
    max_members: int = Field(500_000, ge=1, description="Most files in one archive.")

    events: dict[Literal["user", "time", "action", "item", "role"], str] = Field(
        {}, description="The file's own name for each column of the plain events table."
    )
    posts: dict[Literal["post", "parent", "user", "time", "thread", "forum", "role"], str] = Field(
        {}, description="The file's own name for each column of the plain posts table."
    )
    people: dict[Literal["user", "name", "role", "group", "email"], str] = Field(
        {}, description="The file's own name for each column of the plain people table."
    )
    grades: dict[Literal["user", "grade", "time"], str] = Field(
        {}, description="The file's own name for each column of the plain grades table."
    )
    absent_parent_starts_thread: bool = Field(
        False, description="Whether a post whose parent is not in the posts table starts a thread."
    )
    roster_gap: float = Field(
        0.05, ge=0, le=1, description="Largest share of people that a plain grades table may lack, as roster."
    )
    student_roles: Words = Field(
        ["student", "learner", "participant", "pupil", "estudiante", "alumno", "aluno", "étudiant"],
        description="Words in a role column that mean a student.",
    )
    staff_roles: Words = Field(
        [
            *("staff", "teacher", "editing teacher", "non-editing teacher", "instructor", "tutor", "ta"),
            *("teaching assistant", "lecturer", "professor", "profesor", "enseignant", "facilitator"),
            *("moderator", "designer", "manager", "admin", "administrator"),
        ],
        description="Words in a role column that mean staff.",
    )
    other_roles: Words = Field(
        ["other", "guest", "observer", "auditor", "former", "student view"],
        description="Words in a role column that mean neither a student nor staff.",
    )

    together_share: float = Field(
        0.9, gt=0.5, le=1, description="How often an event of unknown name comes with another, to be an echo."
    )
    staff_reach: int = Field(
        5, ge=2, description="People whom one must act on, by an event of unknown name, to count as staff."
    )
    staff_share: float = Field(
        0.1, gt=0, le=1, description="Largest share of people who do such an event, for it to mark staff."
    )
    leaving_share: float = Field(
        0.9,
        gt=0,
        le=1,
        description="Share of a log's activity after which being unenrolled does not mean leaving.",
    )

    url_keys: Words = Field(
        ["id", "d", "f", "chapterid", "cmid", "pageid", "page_id", "p", "course", "lesson", "title"],
        description="Query parameters that identify a page in an access log; the others are dropped.",
    )
    assets: str = Field(
        r"\.(css|js|mjs|map|json|xml|png|jpe?g|gif|svg|webp|avif|bmp|xbm|ico|woff2?|ttf|otf|eot)$"
        r"|/(theme|lib|webservice)/.*\.php|ajax|pluginfile\.php|draftfile\.php|/cron\.php|/token\.php",
        description="Regular expression for the paths in an access log that are not pages.",
    )
    robots: str = Field(
        r"bot\b|bot[/_-]|crawl|spider|slurp|archiver|curl/|wget|python-|go-http|libwww|^java/|monitor|uptime"
        r"|pingdom|headless|facebookexternalhit|internal dummy|scrapy|check_http",
        description="Regular expression for the browser names of robots in an access log.",
    )
    login_share: float = Field(
        0.05, gt=0, le=1, description="Share of page views with a user, below which a log yields visitors."
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding; use a name such as cp1250") from None
