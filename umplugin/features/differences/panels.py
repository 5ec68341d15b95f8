"""Differing sequences, and profiles."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Row
from umplugin.features.differences import COMPARISONS, PROFILE_VARIABLES, PROFILES
from umplugin.views.pages import HABITS_PAGE, panel
from umplugin.views.view import View

# Beyond this ratio, a multiple says more about the rarer side's luck than about the habit.
_RARELY = 10


@panel({HABITS_PAGE: 20})
def differences(view: View) -> dict[str, Any]:
    """What those who do well do differently, and how profiles and groups differ."""
    rows: list[Row] = [
        row | {"highlights": [_described(row, pattern) for pattern in row["highlights"]]}
        for row in view.rows(COMPARISONS)
        if not view.group or row["kind"] != "groups" or view.group in row["groups"]
    ]
    by_grade = next((row for row in rows if row["kind"] == "grades"), None)
    others = [row for row in rows if row is not by_grade]
    return {
        "why": view.why(COMPARISONS),
        "by_grade": by_grade,
        "others": [row for row in others if row["highlights"]],
        "unlisted": sum(not row["highlights"] for row in others),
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


_TRAITS = 3
_NAMED = 60


@panel({HABITS_PAGE: 30})
def profiles(view: View) -> dict[str, Any]:
    """The profiles of the students in view, and what sets each apart."""
    members: dict[int, list[Row]] = defaultdict(list)
    for row in view.rows(PROFILES):
        members[row["profile"]].append(row)
    # Class-wide, so a tutor limited to some groups gets none.
    variables = view.rows(PROFILE_VARIABLES)
    telling = [row for row in variables if row["p"] is not None and row["p"] < view.settings.profiles.max_p]
    return {
        "why": view.why(PROFILES),
        "variables": variables,
        "telling": telling,
        "single": bool(variables) and len(variables[0]["means"]) == 1,
        "total": sum(map(len, members.values())),
        "profiles": [_profile(view, number, members[number], telling) for number in sorted(members)],
    }


def _trait(variable: Row, more: bool) -> Phrase:
    label = variable["label"]
    if doing := label["values"].get("action"):
        return (
            phrase("more often %(doing)s", doing=doing)
            if more
            else phrase("less often %(doing)s", doing=doing)
        )
    if variable["variable"] == "sessions":
        return phrase("more visits") if more else phrase("fewer visits")
    if variable["variable"] == "actions_per_session":
        return phrase("more actions in a visit") if more else phrase("fewer actions in a visit")
    return phrase("higher %(what)s", what=label) if more else phrase("lower %(what)s", what=label)


def _profile(view: View, number: int, members: list[Row], telling: list[Row]) -> Row:
    deviations = [(row["deviations"][number - 1] or 0, row) for row in telling]
    traits = [
        _trait(variable, deviation > 0)
        for deviation, variable in sorted(deviations, key=lambda pair: -abs(pair[0]))[:_TRAITS]
        if abs(deviation) >= view.settings.profiles.trait_deviations
    ]
    means = {}
    for name in ("grade", "sessions"):
        known = [row[name] for row in members if row.get(name) is not None]
        means[name] = fmean(known) if known else None
    users = sorted((row["user"] for row in members), key=view.names.__getitem__)
    return {"number": number, "size": len(users), "named": users[:_NAMED], "traits": traits, **means}
