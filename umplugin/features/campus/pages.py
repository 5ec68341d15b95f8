"""The pages across courses, and a student's work in all of theirs."""

import time
from math import ceil
from typing import Any

from markupsafe import Markup

from umplugin.core.days import HOUR
from umplugin.core.phrases import N_
from umplugin.core.table import Row
from umplugin.features.attention import ATTENTION
from umplugin.features.campus import OVER_AFTER, totals
from umplugin.features.work.student_panels import open_work
from umplugin.views.campus import Campus
from umplugin.views.listing import Listing, listing, page_asked
from umplugin.views.render import environment, styles

TITLES = {"courses": N_("Courses"), "students": N_("Students")}
# As many as one printed sheet holds.
COURSES_ON_A_PAGE = 25
STUDENTS_ON_A_PAGE = 50
ORDERS = ("-standing", "name", "-students", "share", "change", "-owing", "-flagged", "as_of")
OVERDUE_SHOWN, NEXT_SHOWN = 5, 5


def render_tables(campus: Campus, *names: str) -> Markup:
    campus.path = names[0]
    parts = {"courses": _courses, "students": _students}
    return _render(campus, "page", titles=TITLES, parts={name: parts[name](campus) for name in names})


def render_work(campus: Campus) -> Markup:
    """Empty where nothing is due."""
    overdue: list[Row] = []
    coming: list[Row] = []
    for view in campus.views():
        if not view.is_teacher:
            late, due = open_work(view)
            overdue += [row | {"view": view} for row in late if view.course.as_of - row["due"] < OVER_AFTER]
            coming += [row | {"view": view} for row in due if row["due"]]
    if not (overdue or coming):
        return Markup()
    overdue.sort(key=lambda row: -row["due"])
    coming.sort(key=lambda row: row["due"])
    return _render(campus, "work", overdue=overdue, coming=coming, shown=(OVERDUE_SHOWN, NEXT_SHOWN))


def _render(campus: Campus, name: str, **context: Any) -> Markup:
    template = environment(campus.language).get_template(f"campus/{name}.html")
    return Markup(template.render(context, view=campus, styles=styles()))


def _courses(campus: Campus) -> dict[str, Any]:
    rows, stale_before = totals.courses(campus), time.time() - campus.settings.pages.stale_hours * HOUR
    for place, row in enumerate(rows):
        known = row["active"] is not None
        row["standing"], row["stale"] = -place, row["updated"] < stale_before
        row["share"] = row["active"] / row["students"] if known else None
        row["change"] = row["active"] - row["active_before"] if known else None
    filled = [row for row in rows if row["students"]]
    counted = [row for row in filled if row["running"]] or filled
    logged = [row for row in counted if row["active"] is not None]
    size = COURSES_ON_A_PAGE if campus.is_live else len(rows)
    return {
        "listing": listing(campus, "courses", rows, ORDERS if campus.is_live else (), size),
        "count": len(counted),
        "unknown": len(rows) - len(filled),
        "running": any(row["running"] for row in rows),
        "logged": sum(row["students"] for row in logged),
        "sums": {
            name: sum(row[name] or 0 for row in counted)
            for name in ("students", "active", "active_before", "owing", "flagged", "contacted")
        },
    }


def _students(campus: Campus) -> dict[str, Any]:
    search, page = campus.query.get("students_find", "").strip(), page_asked(campus, "students")
    students = totals.Students(campus)
    rows, total, several = students.some(search, (page - 1) * STUDENTS_ON_A_PAGE, STUDENTS_ON_A_PAGE)
    if total and not rows:
        page, rows = 1, students.some(search, 0, STUDENTS_ON_A_PAGE)[0]
    for row in rows:
        row["places"] = [
            (view, view.about(ATTENTION, row["user"])[0]["reasons"][0] if flagged else None)
            for id, flagged in sorted(row["flags"].items(), key=lambda pair: not pair[1])
            if (view := campus.view(id))
        ]
    pages = ceil(total / STUDENTS_ON_A_PAGE)
    return {"listing": Listing(campus, "students", rows, total, (), "", page, pages), "several": several}
