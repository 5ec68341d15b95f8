"""A teacher names a pre-test and a post-test, so that habits are compared on learning gain."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.habits import GAIN_TESTS
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.forms.options import choices
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    if not (view.may_configure and view.viewer.grades):
        raise Forbidden(phrase("You may not change this."))
    tests = {name: fields.get(name, "") for name in ("pre", "post")}
    offered = choices(view, "outcome").keys()
    if any(tests.values()) and len(offered & set(tests.values())) != 2:
        raise Rejected(phrase("Choose two different grade items, or none."))
    view.put(GAIN_TESTS, "", tests)


def shown(view: View) -> dict[str, str]:
    default = {"pre": view.settings.behaviours.pre_test, "post": view.settings.behaviours.post_test}
    tests, offered = (
        next((entry.value for entry in view.entries(GAIN_TESTS)), default),
        choices(view, "outcome"),
    )
    return {name: item if item in offered else "" for name, item in tests.items()}


FORM = Form("teacher", save, "habits", shown)
