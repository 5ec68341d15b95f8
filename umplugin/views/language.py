"""Words, dates and numbers in the viewer's language."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from umplugin.core.days import date_of
from umplugin.core.phrases import say

LANGUAGES = {"en": "en_GB", "es": "es"}


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.locale = Locale.parse(LANGUAGES[code])
        self.translations = _translations(code)
        self.gettext = self.translations.gettext
        # Babel's formatting is slow beside the rest of a portlet, and the same values keep coming.
        for name in ("number", "percent", "day", "moment"):
            setattr(self, name, lru_cache(maxsize=4096)(getattr(self, name)))

    def say(self, said: Any) -> str:
        return say(said, self.translations, self._scalar)

    def number(self, value: float | None, digits: int = 0) -> str:
        """With exactly so many decimals; a dash for an unknown value."""
        pattern = "#,##0" + ("." + "0" * digits if digits else "")
        return "–" if value is None else format_decimal(value, pattern, locale=self.locale)

    def percent(self, share: float | None) -> str:
        return "–" if share is None else format_percent(share, locale=self.locale)

    def day(self, day: int, year: bool = False) -> str:
        if year:
            return self._scalar(date_of(day))
        return format_skeleton("MMMd", date_of(day), locale=self.locale)

    def moment(self, time: int | None, timezone: str, clock: bool = True) -> str:
        if time is None:
            return "–"
        local = datetime.fromtimestamp(time, ZoneInfo(timezone))
        day = self._scalar(local.date())
        return f"{day}, {format_time(local.time(), 'short', locale=self.locale)}" if clock else day

    def listed(self, parts: Iterable[object]) -> str:
        """As in "a, b and c"."""
        return format_list(list(map(str, parts)), locale=self.locale)

    def weekday(self, weekday: int, width: str = "abbreviated") -> str:
        return self.locale.days["stand-alone"][width][weekday]

    def _scalar(self, value: Any) -> str:
        if isinstance(value, date):
            return format_date(value, "medium", locale=self.locale)
        return (
            format_decimal(value, "#,##0.##", locale=self.locale) if isinstance(value, float) else str(value)
        )


def language(lang: str) -> Language:
    """For a Moodle language such as es_mx; English where there is no translation."""
    code = lang.lower().replace("-", "_").partition("_")[0]
    return _language(code if code in LANGUAGES else "en")


_language = cache(Language)


def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with files("umplugin.templates").joinpath(f"locale/{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
