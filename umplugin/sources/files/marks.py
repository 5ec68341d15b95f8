"""Reads a column of grades."""

import re
import unicodedata

import numpy as np

from umplugin.core.arrays import Floats
from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, housekeeping, phrase
from umplugin.sources.files.labels import fold, where
from umplugin.sources.files.sheet import Sheet

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


# Results as points. A fail is 0 on both scales.
_RESULT_WORDS = (
    "Fail|Failed|Not passed|Withdrawn|Withdrew|Dropped|Dropped out|Dropout|Suspenso|No apto|Reprobado"
    "|No presentado|Ajourné|Échec|Nicht bestanden|Reprovado",
    "Pass|Passed|Aprobado|Apto|Admis|Bestanden|Aprovado",
    "Merit|Credit|Notable",
    "Distinction|Sobresaliente",
    "High distinction|Matrícula de honor",
)
_RESULTS = {fold(word): points for points, words in enumerate(_RESULT_WORDS) for word in words.split("|")}
_LETTERS = {
    letter + sign: round(points + step * bool(points), 1)
    for letter, points in {"a": 4, "b": 3, "c": 2, "d": 1, "e": 0.5, "f": 0}.items()
    for sign, step in {"": 0.0, "+": 0.3, "*": 0.3, "-": -0.3, "−": -0.3}.items()
}


def read_words(sheet: Sheet, column: int) -> Floats:
    """A column of letters, or of words such as Pass and Fail, as points. NaN for any other cell."""
    cells = sheet.text(column)
    if is_pass_or_fail(sheet, column):
        points = [_RESULTS.get(fold(text), np.nan) for text in cells.categories]
    else:
        points = [_LETTERS.get(text.lower().replace(" ", ""), np.nan) for text in cells.categories]
    if scale := sorted(pair for pair in zip(points, cells.categories, strict=True) if not np.isnan(pair[0])):
        listed = ", ".join(f"{word} {value:g}" for value, word in scale)
        text = N_("%(file)s: grades count as points: %(scale)s.")
        sheet.notes.append(housekeeping(phrase(text, file=sheet.name, scale=listed)))
    return np.array(points, float)[cells.codes]


def is_pass_or_fail(sheet: Sheet, column: int) -> bool:
    return any(fold(text) in _RESULTS for text in sheet.text(column).categories)


def read_marks(sheet: Sheet, column: int) -> Floats:
    """NaN where there is no number. One decimal mark holds for the column."""
    cells = sheet.text(column)
    texts = [re.sub(r"[\s%]", "", unicodedata.normalize("NFKC", text).lower()) for text in cells.categories]
    numeric = [text for text in texts if re.fullmatch(r"[\d.,e+-]*\d", text)]
    commas = [text for text in numeric if text.rfind(",") > text.rfind(".")]
    points = [text for text in numeric if text.rfind(".") > text.rfind(",")]
    decimal_comma = any(not _GROUPED.fullmatch(text) for text in commas)
    if commas and not decimal_comma and not points:
        place = sheet.point_at(where(cells, lambda text: "," in text), column)
        raise InputError(
            f"{sheet.name}: the comma at {place} may mark decimals or thousands. "
            "Write the grades with a decimal point and no other mark."
        )

    def number(text: str) -> float:
        if decimal_comma and "," in text:
            text = text.replace(".", "").replace(",", ".")
        elif _GROUPED.fullmatch(text.partition(".")[0]):
            text = text.replace(",", "")
        return float(text) if _NUMBER.fullmatch(text) else np.nan

    return np.array([number(text) for text in texts])[cells.codes]


def note_words(sheet: Sheet, column: int, marks: Floats) -> None:
    """Reports the cells, such as "absent", that hold neither a number nor Moodle's dash for no grade."""
    words = np.isnan(marks) & where(sheet.text(column), lambda text: text not in ("", "-"))
    if words.any() and np.isnan(marks).all():
        raise InputError(
            f"{sheet.name} has no grade that is a number: see {sheet.point_at(words, column)}. "
            "Download the grades as real values or percentages."
        )
    if words.any():
        text = N_("%(file)s: grades that are not numbers count as no grade: %(count)s, at %(place)s.")
        place = sheet.place(words, column)
        sheet.notes.append(housekeeping(phrase(text, file=sheet.name, count=int(words.sum()), place=place)))
