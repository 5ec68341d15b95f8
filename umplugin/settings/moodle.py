"""Settings of reading Moodle's database."""

from pathlib import Path

from pydantic import Field, field_validator

from umplugin.settings.section import Section


class MoodleSettings(Section):
    """Reading Moodle's database."""

    prefix: str = Field(
        "mdl_", pattern=r"^\w*$", description="Prefix of Moodle's tables; config.php brings its own."
    )
    user: str = Field("", description="Database account to use in place of the one in the SOURCE.")
    password: str = Field("", repr=False, description="Database password to use in place of the SOURCE's.")
    log_url: str = Field(
        "",
        repr=False,
        description="URL of the database of Moodle's External database log, to read the log there.",
    )
    url: str = Field("", description="The site's address, for links; config.php brings its own.")
    categories: list[int] = Field(
        [], description="Ids of the categories to analyse, with those below them; empty for all."
    )
    only_with_block: bool = Field(False, description="Analyse only the courses that show the block.")
    queries: Path | None = Field(
        None, description="For another LMS: a folder of SQL queries, or `dotlrn` for the one supplied."
    )
    connect_seconds: int = Field(10, ge=1, description="How long to wait for the server to answer.")
    query_seconds: float = Field(120, ge=0.001, description="Time limit of each query.")
    retries: int = Field(3, ge=0, description="How often a query is tried again after a lost connection.")
    retry_seconds: float = Field(1, ge=0, description="Wait before the first retry; it doubles each time.")
    connections: int = Field(2, ge=1, le=16, description="Queries at once while checking or copying a site.")
    rest: float = Field(
        0, ge=0, description="Pause after each query, as a multiple of its time: 3 is a quarter of the load."
    )
    piece_rows: int = Field(100_000, ge=1, description="Log rows to ask for in one query.")
    piece_courses: int = Field(50, ge=1, le=500, description="Courses to check for changes in one query.")
    scan_share: float = Field(
        0.2, gt=0, description="Share of the log that must be missing here before it is copied in id order."
    )

    @field_validator("categories", mode="before")
    @classmethod
    def _as_typed(cls, ids: object) -> object:
        return str(ids).strip("[]").replace(",", " ").split() if isinstance(ids, str | int) else ids
