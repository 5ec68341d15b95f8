"""Teams side by side, those in trouble first."""

from collections import defaultdict
from typing import Any

from umplugin.tables.collaboration import COLLABORATION, TEAMS
from umplugin.tables.roster import MEMBERS
from umplugin.views.listing import listing
from umplugin.views.panels.teams_brief import teams_finding
from umplugin.views.view import View
from umplugin.views.weeks import forum_series, forum_weeks, weekly_by_student

CARDS = 16
MEMBERS_SHOWN = 8


def context(view: View) -> dict[str, Any] | None:
    teams = sorted(view.rows(TEAMS), key=lambda team: (not team["silent"], not team["lopsided"]))
    if not teams:
        return None
    page = listing(view, "teams", teams, size=CARDS)
    messages = {row["user"]: row["n_msg"] for row in view.rows(COLLABORATION)}
    members = defaultdict(list)
    for row in view.rows(MEMBERS):
        if row["user"] in messages:
            members[row["group"]].append(row["user"])
    weeks, weekly = forum_weeks(view), weekly_by_student(view)
    cards = []
    for team in page.rows:
        users = sorted(members[team["team"]], key=lambda user: -messages[user])
        series = forum_series(weeks, (row for user in users for row in weekly[user]))
        cards.append({**team, "members": users[:MEMBERS_SHOWN], "series": series})
    return {
        "finding": teams_finding(view),
        "listing": page,
        "cards": cards,
        "messages": messages,
        "top": max(max(card["series"]) for card in cards),
    }
