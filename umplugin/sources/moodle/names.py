"""Names as Moodle would show them: in one language, without markup."""

import html
import re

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
