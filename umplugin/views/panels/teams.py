"""Teams side by side, those in trouble first."""

from collections import Counter, defaultdict
from typing import Any

from umplugin.tables.collaboration import TEAM_WEEKS, TEAMS, WEEKLY
from umplugin.tables.roster import MEMBERS
from umplugin.views.listing import listing
from umplugin.views.panels.teams_brief import teams_finding
from umplugin.views.view import View
from umplugin.views.weeks import forum_series, forum_weeks

CARDS = 16
MEMBERS_SHOWN = 8


def context(view: View) -> dict[str, Any] | None:
    teams = sorted(view.rows(TEAMS), key=lambda team: (not team["silent"], not team["lopsided"]))
    if not teams:
        return None
    page = listing(view, "teams", teams, size=CARDS)
    students, members = set(view.students), defaultdict(list)
    for row in view.rows(MEMBERS):
        if row["user"] in students:
            members[row["group"]].append(row["user"])
    has_own, weeks, cards = not view.why(TEAM_WEEKS), forum_weeks(view), []
    for team in page.rows:
        rows = view.about(TEAM_WEEKS if has_own else WEEKLY, members[team["team"]])
        rows = [row for row in rows if not has_own or row["team"] == team["team"]]
        messages = Counter(dict.fromkeys(members[team["team"]], 0))
        for row in rows:
            messages[row["user"]] += row["n_msg"]
        cards.append(
            {**team, "members": messages.most_common(MEMBERS_SHOWN), "series": forum_series(weeks, rows)}
        )
    return {
        "finding": teams_finding(view),
        "listing": page,
        "cards": cards,
        "has_own": has_own,
        "top": max(max(card["series"]) for card in cards),
    }
