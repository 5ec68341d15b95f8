"""The reply network: its core as a drawing, and the students outside it."""

from collections import Counter
from typing import Any

from umplugin.phrases import phrase
from umplugin.tables import Row
from umplugin.tables.collaboration import COLLABORATION, NETWORK, POSITIONS, REPLIES
from umplugin.views.listing import listing
from umplugin.views.network_layout import draw
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    if view.why(COLLABORATION):
        return None
    if reason := view.why(REPLIES):
        return {"reason": reason}
    people = {row["user"]: _named(view, row) for row in view.rows(POSITIONS)}
    replies = view.rows(REPLIES)
    isolated = [row for row in people.values() if row["role"] == "student" and row["isolated"]]
    ties = Counter(row[end] for row in replies for end in REPLIES.people)
    core = [people[user] for user, _ in ties.most_common(view.settings.collaboration.network_core)]
    return {
        "reason": None,
        "drawing": view.remember(("drawing", view.language.code), lambda: draw(core, replies))
        if core
        else None,
        "core": core,
        "connected": len(ties),
        "isolated": listing(view, "network", isolated, ("name",), size=15),
        "staff_share": _staff_share(people, replies),
        "measures": {row["measure"]: row["value"] for row in view.rows(NETWORK) if view.whole_class},
    }


def _staff_share(people: dict[str, Row], replies: list[Row]) -> float:
    with_staff = sum(any(people[row[end]]["role"] == "staff" for end in REPLIES.people) for row in replies)
    return with_staff / (len(replies) or 1)


def _named(view: View, person: Row) -> Row:
    nameless = person["role"] == "other" and person["name"] == person["user"]
    return {**person, "name": view.say(phrase("Former participant"))} if nameless else person
