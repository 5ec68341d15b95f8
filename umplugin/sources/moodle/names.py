"""Names as Moodle would show them: in one language, without markup."""

import html
import re
from datetime import timedelta

from babel.dates import format_skeleton

from umplugin.core.days import DAY, HOUR, date_of, day_of

_SPAN = r"""<(?:span|lang)\b[^<>]*?\blang=["']([\w-]+)["'][^<>]*>(.*?)</(?:span|lang)>"""
# The widely used multilang2 filter.
_BRACES = r"\{\s*mlang\s+([\w,\s-]+)\}(.*?)\{\s*mlang\s*\}"
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def plain_name(name: str, language: str) -> str:
    if "<" in name or "{" in name:
        for version in (_SPAN, _BRACES):
            name = _one_language(name, version, language)
        name = _TAG.sub("", name)
    return " ".join(html.unescape(name).split())


def languages_in(name: str) -> list[str]:
    versions = (found for pattern in (_SPAN, _BRACES) for found in re.findall(pattern, name, re.S | re.I))
    return [code.strip().lower().replace("-", "_") for codes, _ in versions for code in codes.split(",")]


def _one_language(name: str, version: str, language: str) -> str:
    def choose(run: re.Match[str]) -> str:
        texts = {
            code.strip().lower().replace("-", "_"): text
            for codes, text in re.findall(version, run[0], re.S | re.I)
            for code in codes.split(",")
        }
        wanted = (language, language.partition("_")[0], "other", "en", *texts)
        return next(texts[code] for code in wanted if code in texts)

    return re.sub(rf"{version}(?:\s*{version})*", choose, name, flags=re.S | re.I)


def default_section_names(number: int, start: int, timezone: str) -> dict[str, str]:
    """By language, with "" for English. A weekly section has a start, and Moodle names it by its dates."""
    if not start:
        return {"": f"Section {number}", "es": f"Sección {number}"} if number else {"": "General"}
    # Past any change of the clocks. Without a zone, the course is taken to begin at midnight.
    first = date_of(day_of(start + (2 * HOUR if timezone else DAY // 2), timezone or "UTC"))
    return {
        code: " - ".join(
            format_skeleton("MMMMd", day, locale=locale) for day in (first, first + timedelta(6))
        )
        for code, locale in (("", "en_GB"), ("es", "es"))
    }
