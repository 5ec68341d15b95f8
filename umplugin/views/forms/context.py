"""A student answers the questionnaire and chooses who sees it."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.views.forms import Form, Rejected
from umplugin.views.pages import STUDENT_PATH
from umplugin.views.questionnaire import KEY, KIND, LONGEST_ANSWER, QUESTIONS, READERS
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    answers = {key: answer for key in QUESTIONS if (answer := fields.get(key, "").strip())}
    if any(len(answer) > LONGEST_ANSWER for answer in answers.values()):
        raise Rejected(phrase("Keep each answer within %(limit)s characters.", limit=LONGEST_ANSWER))
    readers = next((choice for choice in READERS if choice == fields.get("readers", "nobody")), None)
    if readers is None:
        raise Rejected(phrase("Choose who may see your answers."))
    if answers:
        view.put(KIND, KEY, answers, readers=readers)
    else:
        view.delete(KIND, KEY)


def shown(view: View) -> dict[str, str]:
    saved = next(
        ({**entry.value, "readers": entry.readers} for entry in view.entries(KIND, view.subject)), {}
    )
    return dict.fromkeys(QUESTIONS, "") | {"readers": "nobody"} | saved


def _premise(view: View, fields: Mapping[str, str]) -> object:
    """Nobody shares answers, or with readers, that their page did not show."""
    return None if fields.get("readers") == "nobody" else view.version_of(KIND, KEY)


FORM = Form("student", save, STUDENT_PATH, shown, _premise)
