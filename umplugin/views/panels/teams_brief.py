"""The teams in one sentence."""

from typing import Any

from umplugin.phrases import Phrase, counted, phrase
from umplugin.tables.collaboration import TEAMS
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    return {"finding": teams_finding(view)} if view.rows(TEAMS) else None


def teams_finding(view: View) -> Phrase:
    return view.remember("teams finding", lambda: _finding(view))


def _finding(view: View) -> Phrase:
    teams = view.rows(TEAMS)
    troubles = []
    if silent := sum(team["silent"] for team in teams):
        troubles.append(counted("%(num)s has gone silent", "%(num)s have gone silent", silent))
    if lopsided := sum(team["lopsided"] for team in teams):
        troubles.append(phrase("in %(num)s, one member writes most messages", num=lopsided))
    if troubles:
        return phrase("Teams: %(troubles)s.", troubles=troubles)
    return phrase("Teams: none has gone silent or leans on one member.")
