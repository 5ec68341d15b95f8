"""The teams in one sentence or, in a course without any, the forums."""

from typing import Any

from umplugin.phrases import Phrase, counted, phrase
from umplugin.tables.collaboration import COLLABORATION, TEAMS
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    if view.rows(TEAMS):
        return {"finding": teams_finding(view)}
    return None if view.why(COLLABORATION) else {"finding": posters_finding(view)}


def posters_finding(view: View) -> Phrase:
    posters = view.remember("posters", lambda: sum(row["n_msg"] > 0 for row in view.rows(COLLABORATION)))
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
    return view.remember("teams finding", lambda: _finding(view))


def _finding(view: View) -> Phrase:
    teams = view.rows(TEAMS)
    troubles = []
    if silent := sum(team["silent"] for team in teams):
        troubles.append(counted("%(num)s has gone silent", "%(num)s have gone silent", silent))
    if lopsided := sum(team["lopsided"] for team in teams):
        troubles.append(phrase("in %(num)s, one member writes most posts", num=lopsided))
    if troubles:
        return phrase("Teams: %(troubles)s.", troubles=troubles)
    return phrase("Teams: none has gone silent or leans on one member.")
