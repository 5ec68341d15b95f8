"""The pages, and the panels that features put on them."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeVar

from umplugin.core.catalogue import features
from umplugin.core.phrases import N_
from umplugin.core.table import Table

# From a View to what a template shows, or to None to leave the panel out.
Context = TypeVar("Context", bound=Callable[..., Mapping[str, Any] | None])


@dataclass(frozen=True)
class Page:
    # Its path under /courses/{course}/.
    path: str
    role: Literal["teacher", "student"]
    title: str
    # Its place among the teacher's tabs; 0 for none.
    tab: int = 0
    # The tab is left out while this is unavailable.
    needs: Table | None = None


@dataclass(frozen=True)
class Panel:
    name: str
    template: str
    context: Callable[..., Mapping[str, Any] | None]
    places: Mapping[Page, int]
    dated: bool


STUDENT_PATH = "students/{user}"
TEACHER_BLOCK = Page("portlet", "teacher", N_("Course insights"))
STUDENT_BLOCK = Page("portlet", "student", N_("My learning"))
# What is new, as lines of a list with no student's name. Without any, it is empty.
DIGEST = Page("digest", "teacher", N_("This week"))
WRITE_PAGE = Page("write", "teacher", N_("Write to students"))
OVERVIEW = Page("overview", "teacher", N_("Overview"), 10)
ROUTES_PAGE = Page("routes", "teacher", N_("Routes"), 30)
HABITS_PAGE = Page("habits", "teacher", N_("Habits"), 40)
STUDENTS_PAGE = Page("students", "teacher", N_("Students"), 50)
OPTIONS_PAGE = Page("options", "teacher", N_("Options"), 60)
ONE_STUDENT = Page(STUDENT_PATH, "teacher", N_("Student"))
MY_MODEL = Page(STUDENT_PATH, "student", N_("My model"))

_panels: list[Panel] = []


def panel(places: Mapping[Page, int], dated: bool = False) -> Callable[[Context], Context]:
    """Shows templates/FEATURE/FUNCTION.html on these pages, lower places first.

    If `dated`, it follows the dates.
    """

    def declare(context: Context) -> Context:
        template = f"{context.__module__.split('.')[2]}/{context.__name__}.html"
        _panels.append(Panel(context.__name__, template, context, places, dated))
        return context

    return declare


@cache
def pages() -> dict[Page, list[Panel]]:
    """Loads every feature's panels and forms."""
    for feature in features():
        for module in pkgutil.iter_modules(feature.__path__):
            if module.name.endswith(("panels", "forms")):
                import_module(f"{feature.__name__}.{module.name}")
    used = sorted({page for each in _panels for page in each.places}, key=lambda page: (page.tab, page.title))
    return {
        page: sorted((each for each in _panels if page in each.places), key=lambda each: each.places[page])
        for page in used
    }


def find_page(path: str, role: str) -> Page | None:
    return next((page for page in pages() if (page.path, page.role) == (path, role)), None)
