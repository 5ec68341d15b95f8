"""The table of all students."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from umplugin.core.days import WEEK
from umplugin.core.phrases import N_
from umplugin.core.roster import MEMBERS, PEOPLE
from umplugin.core.table import Row
from umplugin.features.activity import STUDENTS
from umplugin.features.attention import ATTENTION
from umplugin.features.routes.totals import students_at
from umplugin.features.work import DONE, LATE, MISSING, TASK_LIST, WORK_STATES
from umplugin.features.work.totals import is_optional, marks_of, states_of
from umplugin.views.listing import listing
from umplugin.views.pages import STUDENTS_PAGE, panel
from umplugin.views.view import View

# Each filter's label, and its test of a row at a time.
FILTERS: dict[str, tuple[str, Callable[[Row, int], object]]] = {
    "": (N_("Everyone"), lambda row, now: True),
    "flagged": (N_("May need you"), lambda row, now: row["reasons"]),
    "missing": (N_("Missing work"), lambda row, now: row["missing"]),
    "away": (
        N_("No visit in the last 7 days"),
        lambda row, now: row["events"] is not None and row["last_seen"] <= now - WEEK,
    ),
    "never": (N_("No visit recorded"), lambda row, now: row["events"] == 0),
}
ORDERS = ("name", "team", "work", "marks", "last_seen", "-active_days", "-minutes", "rank")


@panel({STUDENTS_PAGE: 10}, dated=True)
def roster(view: View) -> dict[str, Any]:
    """Every student's standing, and the way to their page."""
    rows, now = students_with(view, ""), view.course.as_of
    offered = {key: label for key, (label, test) in FILTERS.items() if any(test(row, now) for row in rows)}
    show = view.query.get("roster_show", "")
    if ":" in show:
        offered[show] = N_("Stopped before a step")
    has = {
        column: any(row[column] is not None for row in rows)
        for column in ("team", "work", "marks", "rank", "events")
    }
    return {
        "listing": listing(view, "roster", students_with(view, show), ORDERS),
        "choices": {key: view.language.gettext(label) for key, label in offered.items()},
        "filter": offered.get(show) or FILTERS.get(show, ("",))[0] if show else "",
        "has": has,
        "came": sum(bool(row["events"]) for row in rows),
        "everyone": len(rows),
    }


def students_with(view: View, show: str) -> list[Row]:
    rows = view.remember("standings", lambda: _standings(view))
    if ":" in show:
        users = {row["user"] for row in students_at(view.rows, show)}
        return [row for row in rows if row["user"] in users]
    return [row for row in rows if FILTERS.get(show, FILTERS[""])[1](row, view.course.as_of)]


def _standings(view: View) -> list[Row]:
    people = {row["user"]: row for row in view.rows(PEOPLE)}
    teams: dict[str, list[str]] = {}
    for row in view.rows(MEMBERS):
        teams.setdefault(row["user"], []).extend([row["name"]] * row["is_team"])
    flags = {row["user"]: row for row in view.rows(ATTENTION) if row["flagged"]}
    listed = view.rows(TASK_LIST)
    work = {row["user"]: _work(row, listed) for row in view.rows(WORK_STATES)}
    return [
        row
        | work.get(user := row["user"], dict.fromkeys(("work", "done", "missing", "marks")))
        | {name: flags.get(user, {}).get(name) for name in ("rank", "reasons")}
        | {"team": ", ".join(teams.get(user, ())) or None, "suspended": people[user]["suspended"]}
        | {"last_seen": row["last_seen"] or 0}
        for row in view.rows(STUDENTS)
    ]


def _work(row: Row, listed: list[Row]) -> Row:
    """`work` is the share handed in, of the expected tasks that are in or missing."""
    done, marks = 0, []
    for task, state, mark in zip(listed, states_of(row), marks_of(row), strict=True):
        if state in (DONE, LATE):
            done += not is_optional(task)
            if mark is not None and task["in_percent"]:
                marks.append(mark)
    missing = states_of(row).count(MISSING)
    return {
        "work": done / (done + missing) if done + missing else None,
        "done": done,
        "missing": missing,
        "marks": fmean(marks) if marks else None,
    }
