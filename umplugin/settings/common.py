"""Settings that several analyses or pages share."""

from umplugin.core.section import Count, Positive, Section, setting


class OutcomeSettings(Section):
    item: str = setting("", "Name of the grade item that measures doing well; empty for the total.")


class PageSettings(Section):
    language: str = setting("en", "Language of static pages and exports: en or es.")
    min_class: int = setting(10, "Fewest students behind a class figure that a student sees.", ge=10)
    rows: Count = setting(100, "Rows on one page of a table.")
    stale_hours: Positive = setting(36, "Age at which a page says that its results are old.")
