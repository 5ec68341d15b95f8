"""A student's answers and disputes."""

from umplugin.features.open_model import CONTEXT, DISPUTE, INFERENCES, SETTLED
from umplugin.features.open_model.questionnaire import KEY, LONGEST_ANSWER, QUESTIONS, READERS
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import MY_MODEL, OVERVIEW
from umplugin.views.view import View


def shown(view: View) -> dict[str, str]:
    saved = next(
        ({**entry.value, "readers": entry.readers} for entry in view.entries(CONTEXT, view.subject)), {}
    )
    return dict.fromkeys(QUESTIONS, "") | {"readers": "nobody"} | saved


def _premise(view: View, fields: Fields) -> object:
    """Nobody shares answers, or with readers, that their page did not show."""
    return None if fields.get("readers") == "nobody" else view.version_of(CONTEXT, KEY)


@form("own", MY_MODEL, shown=shown, premise=_premise)
def context(view: View, fields: Fields) -> None:
    """A student answers the questionnaire and chooses who sees it."""
    answers = {key: answer for key in QUESTIONS if (answer := fields.get(key, "").strip())}
    if any(len(answer) > LONGEST_ANSWER for answer in answers.values()):
        raise Rejected("Keep each answer within %(limit)s characters.", limit=LONGEST_ANSWER)
    readers = next((choice for choice in READERS if choice == fields.get("readers", "nobody")), None)
    if readers is None:
        raise Rejected("Choose who may see your answers.")
    view.put(CONTEXT, KEY, answers or None, readers=readers)


LONGEST_COMMENT = 1000


def _disputed(view: View, fields: Fields) -> int:
    return view.version_of(DISPUTE, fields.get("inference", ""), fields.get("user", ""))


@form("own", MY_MODEL, premise=_disputed)
def dispute(view: View, fields: Fields) -> None:
    """A student says that an inference is wrong, or withdraws that."""
    inference = fields.get("inference", "")
    # Browsers count a line break as one character, and send two.
    comment = fields.get("comment", "").replace("\r\n", "\n").strip()
    if inference not in INFERENCES:
        raise Rejected("Choose the part of your model that is wrong.")
    if len(comment) > LONGEST_COMMENT:
        raise Rejected("Keep each answer within %(limit)s characters.", limit=LONGEST_COMMENT)
    view.put(DISPUTE, inference, None if fields.get("withdraw") else comment)


@form("students", OVERVIEW, premise=_disputed)
def settle(view: View, fields: Fields) -> None:
    """A teacher marks a dispute as dealt with. The student's words stay."""
    for entry in view.entries(DISPUTE, fields.get("user", "")):
        if entry.key == fields.get("inference"):
            # Its time, so that a later dispute of the same thing shows again.
            view.put(SETTLED, entry.key, entry.updated, user=entry.user)
