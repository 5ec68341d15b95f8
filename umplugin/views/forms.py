"""The writes. A feature declares each in its `forms.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from secrets import token_hex
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from umplugin.core.keys import digest
from umplugin.core.phrases import Explained
from umplugin.views.pages import Page, pages
from umplugin.views.saving import Right
from umplugin.views.view import View


class Rejected(Explained):
    """The fields are not valid. The page is shown again, with `view.rejection` set."""


class Outdated(Rejected):
    """The form came from a page that showed something which has changed since."""


class Again(NamedTuple):
    """Answers a form with its page, and these fields still in it."""

    fields: Mapping[str, str]


class Reply(NamedTuple):
    """What a form answers with in place of a page: a file to save, or without a name, data for the LMS."""

    content: bytes
    media_type: str
    name: str = ""


Fields = Mapping[str, str]
# Without a Reply or Again, the form leads to its page, with any query that is given.
Answer = Reply | Again | dict[str, str] | None
Save = Callable[[View, Fields], Answer]
# The hidden field that tells what the sender's page showed. A program may leave it out.
SEEN = "seen"


class Seen(BaseModel):
    # New for each showing of a form, which tells a second tab from the Back button.
    showing: str
    shown: dict[str, str | bool]
    premise: str


@dataclass(frozen=True)
class Form:
    # Checks the fields, then calls view.put or view.delete. The form is posted under its name.
    save: Save
    right: Right
    # The page to show afterwards, unless the field `back` names another.
    page: Page
    # What its inputs show while nobody has touched them: text, or True or False for a checkbox.
    # `save` gets these as they are now, with only the sender's own changes laid over them.
    shown: Callable[[View], Mapping[str, str | bool]] = lambda view: {}
    # What the sender acts upon, which must not have changed meanwhile; None where that does not matter.
    premise: Callable[[View, Fields], object] = lambda view, fields: None
    # Whether `save` itself does no more the second time, and has to answer each time.
    repeatable: bool = False

    @property
    def name(self) -> str:
        return self.save.__name__

    @property
    def role(self) -> str:
        return self.page.role

    def seen(self, view: View, fields: Fields) -> str:
        premise = digest(self.premise(view, fields))
        return Seen(showing=token_hex(8), shown=dict(self.shown(view)), premise=premise).model_dump_json()

    def submit(self, view: View, fields: Fields) -> Answer:
        """Whole or not at all, and once however often it arrives. A rejection is noted on the view."""
        with view.saving(self.right) as receipts:
            try:
                if SEEN in fields and not self.repeatable:
                    seen, recent = _parsed(fields[SEEN]), receipts.recent()
                    receipt = seen.showing + digest(self.name, sorted(fields.items()))
                    if recent[-1:] == [receipt]:
                        return None
                    # Once a page has been sent, nothing tells which of its inputs were touched since.
                    used = receipt in recent or (
                        seen.shown and any(each.startswith(seen.showing) for each in recent)
                    )
                    fields = fields if used else _merged(self.shown(view), seen.shown, fields)
                    premise = self.premise(view, fields)
                    if used or (premise is not None and digest(premise) != seen.premise):
                        raise Outdated("This has changed since you opened the page. Please look again.")
                    receipts.add(receipt)
                if isinstance(answer := self.save(view, fields), Again):
                    view.draft_of = self.name, answer.fields
                return answer
            except Rejected as rejected:
                view.draft_of, view.rejection = (self.name, fields), rejected.reason
                raise


def typed_text(fields: Fields, name: str) -> str:
    """Browsers count a line break as one character, and send two."""
    return fields.get(name, "").replace("\r\n", "\n").strip()


def _parsed(seen: str) -> Seen:
    try:
        return Seen.model_validate_json(seen)
    except ValidationError:
        raise Outdated("This has changed since you opened the page. Please look again.") from None


def _merged(now: Mapping[str, str | bool], then: Mapping[str, str | bool], sent: Fields) -> dict[str, str]:
    # A browser leaves out a box that is not ticked.
    ticks = {name: bool(sent.get(name)) for name, value in then.items() if isinstance(value, bool)}
    given: dict[str, str | bool] = {**sent, **ticks}
    changes = {name: value for name, value in given.items() if name not in then or value != then[name]}
    return {
        name: "1" * value if isinstance(value, bool) else value for name, value in {**now, **changes}.items()
    }


_forms: dict[str, Form] = {}


def form(right: Right, page: Page, **more: Any) -> Callable[[Save], Save]:
    def declare(save: Save) -> Save:
        _forms[save.__name__] = Form(save, right, page, **more)
        return save

    return declare


def all_forms() -> dict[str, Form]:
    pages()
    return _forms
