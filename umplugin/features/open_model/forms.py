"""A student's answers and disputes."""

from umplugin.features.open_model import CONTEXT, DISPUTE, INFERENCES, SETTLED
from umplugin.features.open_model.questionnaire import LONGEST_ANSWER, PARTS, QUESTIONS, READERS
from umplugin.views.forms import Fields, Rejected, form, typed_text
from umplugin.views.pages import MY_MODEL, OVERVIEW
from umplugin.views.view import View


def shown(view: View) -> dict[str, str]:
    fields = dict.fromkeys(QUESTIONS, "") | {f"readers.{part}": "nobody" for part in PARTS}
    for entry in view.entries(CONTEXT, view.subject):
        fields |= {**entry.value, f"readers.{entry.key}": entry.readers}
    return fields


def _premise(view: View, fields: Fields) -> object:
    """Nobody shares answers, or with readers, that their page did not show."""
    private = fields and all(fields.get(f"readers.{part}") == "nobody" for part in PARTS)
    return None if private else [view.version_of(CONTEXT, part) for part in PARTS]


@form("own", MY_MODEL, shown=shown, premise=_premise)
def context(view: View, fields: Fields) -> None:
    """A student answers the questionnaire and chooses who sees each part."""
    held = {entry.key: (entry.value, entry.readers) for entry in view.entries(CONTEXT)}
    for name, part in PARTS.items():
        answers = {key: answer for key in part.questions if (answer := fields.get(key, "").strip())}
        if any(len(answer) > LONGEST_ANSWER for answer in answers.values()):
            raise Rejected("Keep each answer within %(limit)s characters.", limit=LONGEST_ANSWER)
        readers = next(
            (choice for choice in READERS if choice == fields.get(f"readers.{name}", "nobody")), None
        )
        if readers is None:
            raise Rejected("Choose who may see your answers.")
        if held.get(name) != (answers, readers):
            view.put(CONTEXT, name, answers or None, readers=readers)


LONGEST_COMMENT = 1000


def _comment(fields: Fields, name: str) -> str:
    if len(text := typed_text(fields, name)) > LONGEST_COMMENT:
        raise Rejected("Keep each answer within %(limit)s characters.", limit=LONGEST_COMMENT)
    return text


def _disputed(view: View, fields: Fields) -> int:
    return view.version_of(DISPUTE, fields.get("inference", ""), fields.get("user", ""))


@form("own", MY_MODEL, premise=_disputed)
def dispute(view: View, fields: Fields) -> None:
    """A student says that an inference is wrong, rewords that, or withdraws it."""
    inference = fields.get("inference", "")
    comment = _comment(fields, "comment")
    if inference not in INFERENCES:
        raise Rejected("Choose the part of your model that is wrong.")
    view.put(DISPUTE, inference, None if fields.get("withdraw") else comment)
    if fields.get("withdraw"):
        view.put(SETTLED, inference, None)


def _disputed_and_settled(view: View, fields: Fields) -> list[int]:
    settled = view.version_of(SETTLED, fields.get("inference", ""), fields.get("user", ""))
    return [_disputed(view, fields), settled]


@form("students", OVERVIEW, premise=_disputed_and_settled)
def settle(view: View, fields: Fields) -> None:
    """A teacher marks a dispute as dealt with and may answer it, or opens it again.

    The student's words stay.
    """
    answer, user = _comment(fields, "answer"), fields.get("user", "")
    earlier = {entry.key: entry.value["answer"] for entry in view.entries(SETTLED, user)}
    for entry in view.entries(DISPUTE, user):
        if entry.key == fields.get("inference"):
            reopened = {"of": 0, "answer": earlier.get(entry.key, "")}
            settlement = reopened if fields.get("undo") else {"of": entry.updated, "answer": answer}
            view.put(SETTLED, entry.key, settlement, entry.user, "student and teachers")
