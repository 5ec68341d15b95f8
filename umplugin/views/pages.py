"""The pages, each a list of panels."""

from dataclasses import dataclass
from typing import Literal

from umplugin.phrases import N_


@dataclass(frozen=True)
class Page:
    # Its path under /courses/{course}/.
    path: str
    role: Literal["teacher", "student"]
    title: str
    panels: tuple[str, ...]


STUDENT_PATH = "students/{user}"
_MODEL = ("own_assessment", "own_process", "own_habits", "own_reading", "own_context")

# The teacher's tabs, in order.
DASHBOARD = (
    Page("overview", "teacher", N_("Overview"), ("attention", "disputes", "activity", "rhythm", "notes")),
    Page(
        "collaboration", "teacher", N_("Collaboration"), ("teams", "network", "levels", "arms", "calibration")
    ),
    Page("routes", "teacher", N_("Routes"), ("routes", "transitions", "paths", "material")),
    Page("habits", "teacher", N_("Habits"), ("clusters", "differences", "profiles")),
    Page("students", "teacher", N_("Students"), ("roster",)),
    Page("options", "teacher", N_("Options"), ("options",)),
)
PAGES = (
    Page("portlet", "teacher", N_("Course insights"), ("week_brief", "attention_brief", "teams_brief")),
    Page("portlet", "student", N_("My learning"), ("level_brief", "hint", "next_items")),
    *DASHBOARD,
    Page(
        STUDENT_PATH,
        "teacher",
        N_("Student"),
        ("attention_reasons", "disputes", "own_activity", *_MODEL, "next_items", "own_download"),
    ),
    Page(STUDENT_PATH, "student", N_("My model"), (*_MODEL, "own_activity", "next_items", "own_download")),
)


def find_page(path: str, role: str) -> Page | None:
    return next((page for page in PAGES if (page.path, page.role) == (path, role)), None)
