"""The course's own names in the viewer's language, where the LMS has them in several."""

import re
from typing import Any

from umplugin.core.roster import GROUPS, ITEMS, TRANSLATIONS
from umplugin.store import Snapshot


class Translator:
    def __init__(self, snapshot: Snapshot, lang: str) -> None:
        versions: dict[str, dict[str, str]] = {}
        for row in snapshot.rows(TRANSLATIONS) if lang else ():
            versions.setdefault(row["name"], {})[row["language"]] = row["text"]
        wanted = (lang, lang.partition("_")[0], "")
        texts = {
            name: next(texts[code] for code in wanted if code in texts) for name, texts in versions.items()
        }
        self._texts = {name: text for name, text in texts.items() if name and text != name}
        if self._texts:
            # Labels are made of several names. The longest fits first, so that none is changed within
            # another.
            names = {
                *versions,
                *(row["name"] for table in (ITEMS, GROUPS) for row in snapshot.rows(table)),
            } - {""}
            choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
            self._pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")

    def __bool__(self) -> bool:
        return bool(self._texts)

    def __call__(self, cell: Any) -> Any:
        """Of a text, or of all those within a list or a phrase's values."""
        if not self._texts:
            return cell
        if isinstance(cell, str):
            return self._pattern.sub(lambda name: self._texts.get(name[0], name[0]), cell)
        if isinstance(cell, list):
            return list(map(self, cell))
        if isinstance(cell, dict) and "values" in cell:
            return cell | {"values": {name: self(value) for name, value in cell["values"].items()}}
        return cell
