"""Where the parts of a date stand in a wording such as "0 déc. 0, 0:0:0"."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata

from umplugin.sources.files.shapes import place

_CLOCK = re.compile(
    r"(?:(?<!/)(?P<hour>0) ?[:h時时点시] ?|(?<=0 |, |o )(?P<dotted>0)\.(?=0(?:\.0)?$))"
    r"(?P<minute>0)(?:(?:[:.]|[分분] ?)(?P<second>0)(?:[.,]0)?)?"
)
_AFTER = re.compile(
    r" ?(?:uhr|h|hs|hrs|[分秒분초])?\.? ?(?P<utc>z|utc|gmt)? ?"
    r"(?:(?P<sign>[+-])(?P<hours>0)(?::(?P<minutes>0))?)?\]?"
)
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b\.?|午前|上午|오전|ص$|π\.?μ\.?|öö")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b\.?|午後|下午|오후|م$|μ\.?μ\.?|ös")
_FIRST_LANGUAGES = ("en", "es", "fr", "de", "pt", "it", "ru", "nl", "pl", "ca", "tr")


@dataclass(frozen=True)
class Wording:
    """Each field but the flags is a position among the wording's numbers, or -1."""

    date: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    year_first: bool = False
    hour: int = -1
    minute: int = -1
    second: int = -1
    # 0 before noon, 12 after it, -1 on a 24-hour clock.
    half_day: int = -1
    # 1 east of Greenwich, -1 west of it, 0 where there is no offset.
    sign: int = 0
    offset_hours: int = -1
    offset_minutes: int = -1


def understand(wording: str) -> Wording:
    """An empty Wording for one that is no date."""
    text = " ".join(unicodedata.normalize("NFKC", wording).casefold().split())
    if len(text) > 80 or any(letter.isdigit() and not letter.isascii() for letter in wording):
        return Wording()
    clock = _CLOCK.search(text)
    # "am" is also German for "on", so a mark counts only beside the clock.
    near = max(clock.start() - 3, 0) if clock else len(text)
    half_day = 12 if _AFTERNOON.search(text, near) else 0 if _MORNING.search(text, near) else -1
    rest = _MORNING.sub("", _AFTERNOON.sub("", text[clock.end() :])) if clock else ""
    after = _AFTER.fullmatch(" ".join(rest.split()))
    before = text[: clock.start()] if clock else text
    count = before.count("0")
    if after is None or not 1 <= count <= 3:
        return Wording()
    passed = text.count("0") - rest.count("0")
    return Wording(
        date=tuple(range(count)),
        # "de" is a month in one language, and stands beside the month in several.
        words=tuple(word for word in _words(before) if len(word) > 2 or not word.isascii()),
        year_first=bool(re.search("0 ?[年년日일]", before)),
        hour=max(place(clock, "hour"), place(clock, "dotted")),
        minute=place(clock, "minute"),
        second=place(clock, "second"),
        half_day=half_day,
        sign=-1 if after["sign"] == "-" else int(bool(after["sign"] or after["utc"])),
        offset_hours=passed if after["hours"] else -1,
        offset_minutes=passed + 1 if after["minutes"] else -1,
    )


def named_months(wordings: Sequence[Wording], rows: Sequence[int]) -> list[int]:
    """Each wording's month, or 0, in the one language that explains the most rows."""
    named = [len(wording.date) < 3 and not wording.year_first and wording.words for wording in wordings]
    wanted = sum(count for count, words in zip(rows, named, strict=True) if words)
    best, explained = [0] * len(wordings), 0
    for language in _languages():
        # Loading every language is slow, and a few stray rows do not call for it.
        if explained >= wanted or (language not in _FIRST_LANGUAGES and wanted - explained < sum(rows) / 100):
            break
        known = _months(language)
        # The last one, because a weekday can be spelt like a month: "mar. 4 avril".
        months = [
            next((known[word] for word in reversed(words or ()) if word in known), 0) for words in named
        ]
        if (count := sum(count for count, month in zip(rows, months, strict=True) if month)) > explained:
            best, explained = months, count
    return best


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s0-9.,،/:'’()\[\]-]+", text)


def _languages() -> Iterator[str]:
    yield from _FIRST_LANGUAGES
    yield from sorted(
        name for name in localedata.locale_identifiers() if "_" not in name or name == "sr_Latn"
    )


@cache
def _months(language: str) -> dict[str, int]:
    """Month names, and their beginnings from three letters on, where those fit one month only."""
    found: dict[str, set[int]] = {}
    names = Locale.parse(language).months
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for month, name in names[context][width].items():
                for word in _words(unicodedata.normalize("NFKC", name).casefold()):
                    for length in range(min(3, len(word)), len(word) + 1):
                        found.setdefault(word[:length], set()).add(month)
    return {word: min(months) for word, months in found.items() if len(months) == 1}
