"""Differing sequences."""

from typing import Any

from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Row
from umplugin.features.differences import COMPARISONS
from umplugin.views.pages import HABITS_PAGE, panel
from umplugin.views.view import View

# Beyond this ratio, a multiple says more about the rarer side's luck than about the habit.
_RARELY = 10


@panel({HABITS_PAGE: 30})
def differences(view: View) -> dict[str, Any]:
    """What those who do well do differently, and how groups differ."""
    rows: list[Row] = [
        row | {"highlights": [_described(row, pattern) for pattern in row["highlights"]]}
        for row in view.rows(COMPARISONS)
        if row["kind"] == "grades" or (row["kind"] == "groups" and view.group in ("", *row["groups"]))
    ]
    by_grade = next((row for row in rows if row["kind"] == "grades"), None)
    others = [row for row in rows if row is not by_grade]
    return {
        "why": view.why(COMPARISONS),
        "by_grade": by_grade,
        "others": [row for row in others if row["highlights"]],
        "raised": any(row["min_s_support"] > view.settings.differences.min_support for row in rows),
    }


def _described(comparison: Row, pattern: Row) -> Row:
    rates = pattern["per_100_left"], pattern["per_100_right"]
    more, less = ("left", "right") if rates[0] > rates[1] else ("right", "left")
    sides = {"more": comparison[more], "less": comparison[less]}
    if min(rates) == 0:
        sentence = phrase("Seen in %(more)s, and never in %(less)s.", **sides)
    elif min(rates) * _RARELY < max(rates):
        sentence = phrase(
            "Over %(times)s times as common in %(more)s as in %(less)s.", times=_RARELY, **sides
        )
    else:
        times = round(max(rates) / min(rates), 1)
        sentence = phrase("%(times)s times as common in %(more)s as in %(less)s.", times=times, **sides)
    return pattern | {"sentence": sentence, "more": comparison[more], "words": _in_order(pattern["steps"])}


def _in_order(steps: list[Phrase]) -> Phrase:
    first, *rest = steps
    return phrase("%(first)s, then %(rest)s", first=first, rest=_in_order(rest)) if rest else first
