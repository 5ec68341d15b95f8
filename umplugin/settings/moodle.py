"""Settings of reading Moodle's database."""

from pathlib import Path

from pydantic import field_validator

from umplugin.core.section import Amount, Count, Positive, Section, setting


class MoodleSettings(Section):
    prefix: str = setting("mdl_", "Prefix of Moodle's tables; config.php brings its own.", pattern=r"^\w*$")
    user: str = setting("", "Database account to use in place of the one in the SOURCE.")
    password: str = setting("", "Database password to use in place of the SOURCE's.", repr=False)
    log_url: str = setting(
        "", "URL of the database of Moodle's External database log, to read the log there.", repr=False
    )
    url: str = setting("", "The site's address, for links; config.php brings its own.")
    categories: list[int] = setting([], "Ids of the only categories to analyse, with those below them.")
    only_with_block: bool = setting(
        False, "Analyse only the courses that show the block, or whose category is chosen in Moodle."
    )
    queries: Path | None = setting(
        None, "For another LMS: a folder of SQL queries, or `dotlrn` for the one supplied."
    )
    connect_seconds: Count = setting(10, "How long to wait for the server to answer.")
    query_seconds: float = setting(120, "Time limit of each query.", ge=0.001)
    retries: int = setting(3, "How often a query is tried again after a lost connection.", ge=0)
    retry_seconds: Amount = setting(1, "Wait before the first retry; it doubles each time.")
    connections: int = setting(2, "Queries at once while checking or copying a site.", ge=1, le=16)
    rest: Amount = setting(
        0, "Pause after each query, as a multiple of its time: 3 is a quarter of the load."
    )
    piece_rows: Count = setting(100_000, "Log rows to ask for in one query.")
    piece_courses: int = setting(50, "Courses to check for changes in one query.", ge=1, le=500)
    scan_share: Positive = setting(
        0.2, "Share of the log that must be missing here before it is copied in id order."
    )

    @field_validator("categories", mode="before")
    @classmethod
    def _as_typed(cls, ids: object) -> object:
        return str(ids).strip("[]").replace(",", " ").split() if isinstance(ids, str | int) else ids
