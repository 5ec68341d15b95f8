"""The writes. Each module defines FORM, which is posted under the module's name."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal

from umplugin.phrases import Explained, phrase
from umplugin.views.access import Forbidden
from umplugin.views.view import View


class Rejected(Explained):
    """The fields are not valid. The page is shown again, with `view.rejection` set."""


@dataclass(frozen=True)
class Form:
    role: Literal["teacher", "student"]
    # Checks the fields, then calls view.put or view.delete, which check the viewer's rights.
    save: Callable[[View, Mapping[str, str]], None]
    # The page to show afterwards, unless the field `back` names another.
    page: str

    def submit(self, view: View, fields: Mapping[str, str]) -> None:
        if view.viewer.role != self.role or view.viewer.logged_in_as:
            raise Forbidden(phrase("You may not change this."))
        self.save(view, fields)


@cache
def all_forms() -> dict[str, Form]:
    return {
        module.name: import_module(f"{__name__}.{module.name}").FORM
        for module in pkgutil.iter_modules(__path__)
    }
