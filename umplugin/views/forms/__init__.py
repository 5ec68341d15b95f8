"""The writes. Each module defines FORM, which is posted under the module's name."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from secrets import token_hex
from typing import Literal

from pydantic import BaseModel, ValidationError

from umplugin.keys import digest
from umplugin.phrases import Explained, phrase
from umplugin.views.access import Forbidden
from umplugin.views.view import Rejection, View


class Rejected(Explained):
    """The fields are not valid. The page is shown again, with `view.rejection` set."""


class Outdated(Rejected):
    """The form came from a page that showed something which has changed since."""


Fields = Mapping[str, str]
# The hidden field that tells what the sender's page showed. A program may leave it out.
SEEN = "seen"


class Seen(BaseModel):
    # New for each showing of a form, which tells a second tab from the Back button.
    showing: str
    shown: dict[str, str | bool]
    premise: str


@dataclass(frozen=True)
class Form:
    role: Literal["teacher", "student"]
    # Checks the fields, then calls view.put or view.delete, which check the viewer's rights.
    save: Callable[[View, Fields], None]
    # The page to show afterwards, unless the field `back` names another.
    page: str
    # What its inputs show while nobody has touched them: text, or True or False for a checkbox.
    # `save` gets these as they are now, with only the sender's own changes laid over them.
    shown: Callable[[View], Mapping[str, str | bool]] = lambda view: {}
    # What the sender acts upon, which must not have changed meanwhile; None where that does not matter.
    premise: Callable[[View, Fields], object] = lambda view, fields: None

    @property
    def name(self) -> str:
        return self.save.__module__.rpartition(".")[2]

    def seen(self, view: View, fields: Fields) -> str:
        premise = digest(self.premise(view, fields))
        return Seen(showing=token_hex(8), shown=dict(self.shown(view)), premise=premise).model_dump_json()

    def submit(self, view: View, fields: Fields) -> None:
        """Whole or not at all, and once however often it arrives. A rejection is noted on the view."""
        if view.viewer.role != self.role:
            raise Forbidden(phrase("You may not change this."))
        with view.saving() as receipts:
            try:
                if SEEN in fields:
                    seen, recent = _parsed(fields[SEEN]), receipts.recent()
                    receipt = seen.showing + digest(self.name, sorted(fields.items()))
                    if recent[-1:] == [receipt]:
                        return
                    # Once a page has been sent, nothing tells which of its inputs were touched since.
                    used = receipt in recent or (
                        seen.shown and any(each.startswith(seen.showing) for each in recent)
                    )
                    fields = fields if used else _merged(self.shown(view), seen.shown, fields)
                    premise = self.premise(view, fields)
                    if used or (premise is not None and digest(premise) != seen.premise):
                        raise Outdated(
                            phrase("This has changed since you opened the page. Please look again.")
                        )
                    receipts.add(receipt)
                self.save(view, fields)
            except Rejected as rejected:
                view.rejection = Rejection(self.name, fields, rejected.reason)
                raise


def _parsed(seen: str) -> Seen:
    try:
        return Seen.model_validate_json(seen)
    except ValidationError:
        raise Outdated(phrase("This has changed since you opened the page. Please look again.")) from None


def _merged(now: Mapping[str, str | bool], then: Mapping[str, str | bool], sent: Fields) -> dict[str, str]:
    # A browser leaves out a box that is not ticked.
    ticks = {name: bool(sent.get(name)) for name, value in then.items() if isinstance(value, bool)}
    given: dict[str, str | bool] = {**sent, **ticks}
    changes = {name: value for name, value in given.items() if name not in then or value != then[name]}
    return {
        name: "1" * value if isinstance(value, bool) else value for name, value in {**now, **changes}.items()
    }


@cache
def all_forms() -> dict[str, Form]:
    return {
        module.name: import_module(f"{__name__}.{module.name}").FORM
        for module in pkgutil.iter_modules(__path__)
    }
