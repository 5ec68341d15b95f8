"""Settings that several analyses or pages share."""

from pydantic import Field

from umplugin.settings.section import Section


class SessionSettings(Section):
    gap_minutes: float = Field(30, gt=0, description="A longer pause than this ends a session.")
    click_seconds: float = Field(
        2, ge=0, description="A view of an assignment this close to another row is part of the same click."
    )


class OutcomeSettings(Section):
    item: str = Field("", description="Name of the grade item that measures doing well; empty for the total.")


class PageSettings(Section):
    language: str = Field("en", description="Language of static pages and exports: en or es.")
    min_class: int = Field(
        10, ge=10, description="Fewest students behind a class figure that a student sees."
    )
    rows: int = Field(100, ge=1, description="Rows on one page of a table.")
    stale_hours: float = Field(36, gt=0, description="Age at which a page says that its results are old.")
