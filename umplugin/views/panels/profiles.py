"""The profiles of the students in view, and what sets each apart."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from umplugin.phrases import Phrase, phrase
from umplugin.tables import Row
from umplugin.tables.differences import PROFILE_VARIABLES, PROFILES
from umplugin.views.view import View

_TRAITS = 3
_NAMED = 60


def context(view: View) -> dict[str, Any]:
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
