"""A teacher's choices about ways of working."""

from uuid import uuid4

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
    offered = choices(view, "outcome").keys()
    if any(tests.values()) and len(offered & set(tests.values())) != 2:
        raise Rejected("Choose two different grade items, or none.")
    view.put(GAIN_TESTS, "", tests)


def _keep(view: View) -> None:
    """A teacher has one copy of each course, the latest."""
    if reason := view.why(HABIT_MODEL):
        raise Rejected(reason)
    keys = [entry.key for entry in view.authored(KEPT_MODEL) if entry.course == view.course.id]
    copy = {"name": view.course.name, "model": view.rows(HABIT_MODEL)[0]}
    view.put(KEPT_MODEL, keys[0] if keys else uuid4().hex, copy, readers="nobody")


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
    else:
        _choose(view, fields.get("model", "unchanged"))
