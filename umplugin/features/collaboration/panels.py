"""Teams, the reply network and levels, for teachers."""

from collections import Counter, defaultdict
from typing import Any

from umplugin.core.phrases import N_, Phrase, counted, phrase
from umplugin.core.roster import MEMBERS
from umplugin.core.table import Row
from umplugin.features import collaboration as tables
from umplugin.features.collaboration import wording
from umplugin.features.collaboration.network_layout import draw
from umplugin.features.collaboration.totals import SUMS, staff_share
from umplugin.features.collaboration.weeks import counts_of, forum_series, forum_weeks
from umplugin.views.listing import listing
from umplugin.views.pages import ONE_STUDENT, TEACHER_BLOCK, Page, panel
from umplugin.views.view import View

COLLABORATION_PAGE = Page("collaboration", "teacher", N_("Collaboration"), 20, needs=tables.COLLABORATION)
TEAMS_NAMED = 3
_TROUBLES = {
    "silent": N_("has gone silent"),
    "quiet": N_("posts very little"),
    "lopsided": N_("leans on one member"),
}


@panel({TEACHER_BLOCK: 30})
def teams_brief(view: View) -> dict[str, Any] | None:
    """The teams in one sentence or, in a course without any, the forums."""
    if view.rows(tables.TEAMS):
        return {"finding": teams_finding(view), "troubles": team_troubles(view), "named": TEAMS_NAMED}
    return (
        None
        if view.why(tables.COLLABORATION)
        else {"finding": posters_finding(view), "troubles": [], "named": 0}
    )


def posters_finding(view: View) -> Phrase:
    posters = view.remember(
        "posters", lambda: sum(row["n_msg"] > 0 for row in view.rows(tables.COLLABORATION))
    )
    if view.options.ignored_forums:
        return counted(
            "%(num)s of %(all)s students has posted in the forums that count.",
            "%(num)s of %(all)s students have posted in the forums that count.",
            posters,
            all=len(view.students),
        )
    return counted(
        "%(num)s of %(all)s students has posted.",
        "%(num)s of %(all)s students have posted.",
        posters,
        all=len(view.students),
    )


def teams_finding(view: View) -> Phrase:
    teams = view.rows(tables.TEAMS)
    troubles = []
    if silent := sum(team["silent"] for team in teams):
        troubles.append(counted("%(num)s has gone silent", "%(num)s have gone silent", silent))
    if quiet := sum(bool(team.get("quiet")) for team in teams):
        troubles.append(counted("%(num)s posts very little", "%(num)s post very little", quiet))
    if lopsided := sum(team["lopsided"] for team in teams):
        troubles.append(phrase("in %(num)s, one member writes most posts", num=lopsided))
    if troubles:
        return phrase("Teams: %(troubles)s.", troubles=troubles)
    return phrase("Teams: none has gone silent, posts very little or leans on one member.")


def _least_active_first(teams: list[Row]) -> list[Row]:
    return sorted(teams, key=lambda team: (not _trouble(team), team["n_msg"] / team["students"]))


def _trouble(team: Row) -> str:
    return next((text for name, text in _TROUBLES.items() if team.get(name)), "")


def team_troubles(view: View) -> list[tuple[Row, str]]:
    """Each with the words that follow its name."""
    return [(team, _trouble(team)) for team in _least_active_first(view.rows(tables.TEAMS)) if _trouble(team)]


@panel({ONE_STUDENT: 38})
def own_team(view: View) -> dict[str, Any] | None:
    """A student's share of their teams' posts."""
    groups, counts = {row["group"] for row in view.own(MEMBERS)}, counts_of(view, [view.subject])
    found = [
        team | {"own": sum(row["n_msg"] for row in counts if row["team"] in (None, team["team"]))}
        for team in view.rows(tables.TEAMS)
        if team["team"] in groups
    ]
    return {"teams": found} if found else None


CARDS = 16
MEMBERS_SHOWN = 8


@panel({COLLABORATION_PAGE: 10}, dated=True)
def teams(view: View) -> dict[str, Any] | None:
    """Teams side by side, those in trouble and the least active first."""
    if not (rows := view.rows(tables.TEAMS)):
        return None
    page = listing(view, "teams", _least_active_first(rows), size=CARDS)
    students, members = set(view.students), defaultdict(list)
    for row in view.rows(MEMBERS):
        if row["user"] in students:
            members[row["group"]].append(row["user"])
    weeks, cards = forum_weeks(view), list[Row]()
    for team in page.rows:
        users, own = members[team["team"]], (None, team["team"])
        rows = [row for row in counts_of(view, users) if row["team"] in own]
        messages = Counter(dict.fromkeys(users, 0))
        for row in counts_of(view, users, dated=True) if view.dates else rows:
            messages[row["user"]] += row["n_msg"] * (row["team"] in own)
        counts = {"n_msg": messages.total(), "members": messages.most_common(MEMBERS_SHOWN)}
        cards.append(team | counts | {"series": forum_series(weeks, rows)})
    return {
        "finding": teams_finding(view),
        "listing": page,
        "cards": cards,
        "has_own": view.rows(tables.PERIOD)[0].get("by_team"),
        "top": max(max(card["series"]) for card in cards),
    }


@panel({COLLABORATION_PAGE: 20})
def network(view: View) -> dict[str, Any] | None:
    """The reply network: its core as a drawing, and the students outside it."""
    if view.why(tables.COLLABORATION):
        return None
    if reason := view.why(tables.REPLIES):
        return {"reason": reason}
    people = {row["user"]: _named(view, row) for row in view.rows(tables.POSITIONS)}
    replies = view.rows(tables.REPLIES)
    isolated = [row for row in people.values() if row["role"] == "student" and row["isolated"]]
    staff = {user for user, row in people.items() if row["role"] == "staff"}
    ties = Counter(row[end] for row in replies for end in tables.REPLIES.people)
    core = [people[user] for user, _ in ties.most_common(view.settings.collaboration.network_core)]
    drawn = {row["user"] for row in core}
    undrawn = [
        row
        for row in people.values()
        if row["role"] == "student" and not (row["isolated"] or row["user"] in drawn)
    ]
    return {
        "reason": None,
        "drawing": core and view.remember(("drawing", view.language.code), lambda: draw(core, replies)),
        "core": core,
        "connected": len(ties),
        "left_out": sum(row["out_degree"] + row["in_degree"] for row in people.values()) - 2 * len(replies),
        "undrawn": listing(view, "undrawn", undrawn, ("name",), size=500),
        "isolated": listing(view, "network", isolated, ("name",), size=15),
        "staff_share": staff_share(((row["sender"], row["receiver"]) for row in replies), staff),
        "measures": {row["measure"]: row["value"] for row in view.rows(tables.NETWORK) if view.whole_class},
    }


def _named(view: View, person: Row) -> Row:
    nameless = person["role"] == "other" and person["name"] == person["user"]
    return {**person, "name": view.say(phrase("Former participant"))} if nameless else person


@panel({COLLABORATION_PAGE: 30}, dated=True)
def levels(view: View) -> dict[str, Any]:
    """Each student's collaboration level and grade."""
    if reason := view.why(tables.COLLABORATION):
        return {"reason": reason}
    rows = view.remember(
        "ranked", lambda: [{**row, "rank": _rank(row)} for row in view.rows(tables.COLLABORATION)]
    )
    if view.dates:
        query = f"SELECT user, {SUMS} FROM facts GROUP BY user"
        sums = {row["user"]: row for row in view.select(tables.FORUM_COUNTS, query, dated=True)}
        rows = [row | sums.get(row["user"], dict.fromkeys(tables.COUNTS, 0)) for row in rows]
    sizes = Counter(row["level"] for row in rows if row["level"])
    orders = ("-rank", "name", "-grade", "-n_msg", "-n_reply_msg", "rank")
    page = listing(view, "levels", rows, orders if view.course.replies_known else ("-n_msg", "name"))
    weeks = forum_weeks(view)
    series = {row["user"]: forum_series(weeks, counts_of(view, [row["user"]])) for row in page.rows}
    return {
        "reason": None,
        "posters": posters_finding(view),
        "sizes": sizes,
        "no_levels": None if sizes else view.course.unavailable.get(tables.LEVEL_SIZES.name),
        "listing": page,
        "series": series,
        "top": max(max(values) for values in series.values()),
        "levels": wording.LEVELS,
        "counts": wording.COUNTS,
    }


def _rank(row: dict[str, Any]) -> tuple[int, float]:
    return tables.LEVELS.index(row["level"]) if row["level"] else 0, row["grade"] or 0


@panel({COLLABORATION_PAGE: 40})
def arms(view: View) -> dict[str, Any] | None:
    """How teams with different portlets compare."""
    if not (
        view.whole_class and any(row["is_team"] and row["group"] in view.options.arms for row in view.groups)
    ):
        return None
    rows = view.rows(tables.ARMS)
    if not rows:
        return {"rows": []}
    leader = max(rows, key=lambda row: row["after"] - (row["before"] or 0))
    clear = leader["p"] is not None and leader["p"] < view.settings.collaboration.arm_p
    return {"rows": rows, "leader": leader, "clear": clear, "arms": wording.ARMS}
