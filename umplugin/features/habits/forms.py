"""A teacher's choices about ways of working."""

from umplugin.core.keys import digest
from umplugin.features.habits import CHOSEN_MODEL, GAIN_TESTS, HABIT_MODEL, KEPT_MODEL
from umplugin.features.roster.forms import choices
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import HABITS_PAGE
from umplugin.views.view import View


def shown(view: View) -> dict[str, str]:
    default = {"pre": view.settings.behaviours.pre_test, "post": view.settings.behaviours.post_test}
    tests = next((entry.value for entry in view.entries(GAIN_TESTS)), default)
    offered = choices(view, "outcome")
    return {name: item if item in offered else "" for name, item in tests.items()}


@form("course and grades", HABITS_PAGE, shown=shown)
def gain_tests(view: View, fields: Fields) -> None:
    """A teacher names a pre-test and a post-test, so that habits are compared on learning gain."""
    tests = {name: fields.get(name, "") for name in ("pre", "post")}
    named = [item for item in choices(view, "outcome") if item in tests.values()]
    if any(tests.values()) and len(named) != 2:
        raise Rejected("Choose two different grade items, or none.")
    if named and named[0] != tests["pre"]:
        raise Rejected(
            "“%(post)s” came before “%(pre)s”, so no gain is worked out. Name the earlier test first.",
            **tests,
        )
    view.put(GAIN_TESTS, "", tests)


def _keep(view: View) -> None:
    """One copy for each day that the course showed, so that a new year replaces no earlier one."""
    if reason := view.why(HABIT_MODEL):
        raise Rejected(reason)
    copy = {"name": view.course.name, "model": view.rows(HABIT_MODEL)[0], "as_of": view.course.as_of}
    view.put(KEPT_MODEL, digest(view.viewer.user, view.course.id, view.today), copy, readers="nobody")


def _remove(view: View, key: str, removed: bool) -> None:
    for entry in view.authored(KEPT_MODEL):
        if entry.key == key:
            view.change_kept(entry, entry.value | {"removed": removed})
        elif removed and entry.value.get("removed"):
            view.change_kept(entry, None)


def _choose(view: View, key: str) -> None:
    kept = {entry.key: entry.value for entry in view.authored(KEPT_MODEL)}
    if key in kept or not key:
        view.put(CHOSEN_MODEL, "", kept.get(key))
    elif key != "unchanged":
        raise Rejected("Choose a course whose habits you have kept.")


@form(
    "course and grades",
    HABITS_PAGE,
    shown=lambda view: {"model": "unchanged" if view.entries(CHOSEN_MODEL) else ""},
)
def habit_model(view: View, fields: Fields) -> None:
    """A teacher carries one course's habits to another.

    A token vouches for one course only, so no course's model can be offered from outside it. The teacher
    keeps a copy while in the earlier course, where their rights are known, and later chooses among their
    own copies. A copy names nobody and holds no grade, and it outlasts a reset of the course.
    """
    if fields.get("keep"):
        _keep(view)
    elif key := fields.get("remove") or fields.get("restore"):
        _remove(view, key, "remove" in fields)
    else:
        _choose(view, fields.get("model", "unchanged"))
