"""Settings of reading files."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, field_validator

from umplugin.core.section import Count, Section, Share, setting


def _listed(value: Any) -> Any:
    """So that `--set files.staff=3,4` needs no brackets."""
    if isinstance(value, str | int):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return value


Words = Annotated[list[str], BeforeValidator(_listed)]


class FileSettings(Section):
    date_order: Literal["", "dmy", "mdy", "ymd"] = setting(
        "", "Order of day, month and year, for files whose dates can be read in several ways."
    )
    year: int | None = setting(
        None, "Year of the earliest row, for files whose dates have no year.", ge=1970, le=2099
    )
    timezone: str = setting("", "Time zone of the files' clock times, if it is not the course's.")
    encoding: str = setting("", "Text encoding, such as cp1250; empty to tell it from the content.")
    staff: Words = setting([], "Ids or names of people who are staff, whatever the files show.")
    students: Words = setting([], "Ids or names of people who are students, whatever files show.")
    bad_share: float = setting(0.02, "Share of unreadable rows that refuses a file.", ge=0, lt=1)
    max_megabytes: Count = setting(2000, "Largest size of one file or archive, unpacked.")
    max_ratio: Count = setting(
        150, "Most times its own size that a file may unpack to, once it passes 50 MB."
    )
    max_members: Count = setting(500_000, "Most files in one archive.")

    events: dict[Literal["user", "time", "action", "item", "role"], str] = setting(
        {}, "The file's own name for each column of the plain events table."
    )
    posts: dict[Literal["post", "parent", "user", "time", "thread", "forum", "role"], str] = setting(
        {}, "The file's own name for each column of the plain posts table."
    )
    people: dict[Literal["user", "name", "role", "group", "email", "enrolled", "left"], str] = setting(
        {}, "The file's own name for each column of the plain people table."
    )
    grades: dict[Literal["user", "grade", "time"], str] = setting(
        {}, "The file's own name for each column of the plain grades table."
    )
    deadlines: dict[Literal["item", "due", "user", "group"], str] = setting(
        {}, "The file's own name for each column of the plain deadlines table."
    )
    submissions: dict[Literal["user", "item", "time", "score", "maximum", "marked"], str] = setting(
        {}, "The file's own name for each column of the plain submissions table."
    )
    absent_parent_starts_thread: bool = setting(
        False, "Whether a post whose parent is not in the posts table starts a thread."
    )
    roster_gap: Share = setting(
        0.05, "Largest share of people that a plain grades table may lack, as roster."
    )
    student_roles: Words = setting(
        ["student", "learner", "participant", "pupil", "estudiante", "alumno", "aluno", "étudiant"],
        "Words in a role column that mean a student.",
    )
    staff_roles: Words = setting(
        [
            *("staff", "teacher", "editing teacher", "non-editing teacher", "instructor", "tutor", "ta"),
            *("teaching assistant", "lecturer", "professor", "profesor", "enseignant", "facilitator"),
            *("moderator", "designer", "manager", "admin", "administrator"),
        ],
        "Words in a role column that mean staff.",
    )
    other_roles: Words = setting(
        ["other", "guest", "observer", "auditor", "former", "student view"],
        "Words in a role column that mean neither a student nor staff.",
    )

    together_share: float = setting(
        0.9, "How often an event of unknown name comes with another, to be an echo.", gt=0.5, le=1
    )
    staff_reach: int = setting(
        5, "People whom one must act on, by an event of unknown name, to count as staff.", ge=2
    )
    staff_share: float = setting(
        0.1, "Largest share of people who do such an event, for it to mark staff.", gt=0, le=1
    )
    leaving_share: float = setting(
        0.9, "Share of a log's activity after which being unenrolled does not mean leaving.", gt=0, le=1
    )

    url_keys: Words = setting(
        ["id", "d", "f", "chapterid", "cmid", "pageid", "page_id", "p", "course", "lesson", "title"],
        "Query parameters that identify a page in an access log; the others are dropped.",
    )
    assets: str = setting(
        r"\.(css|js|mjs|map|json|xml|png|jpe?g|gif|svg|webp|avif|bmp|xbm|ico|woff2?|ttf|otf|eot)$"
        r"|/(theme|lib|webservice)/.*\.php|ajax|pluginfile\.php|draftfile\.php|/cron\.php|/token\.php"
        r"|/blocks/umplugin/",
        "Regular expression for the paths in an access log that are not pages.",
    )
    robots: str = setting(
        r"bot\b|bot[/_-]|crawl|spider|slurp|archiver|curl/|wget|python-|go-http|libwww|^java/|monitor|uptime"
        r"|pingdom|headless|facebookexternalhit|internal dummy|scrapy|check_http",
        "Regular expression for the browser names of robots in an access log.",
    )
    login_share: float = setting(
        0.05, "Share of page views with a user, below which a log yields visitors.", gt=0, le=1
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding; use a name such as cp1250") from None
