"""A student says that an inference is wrong, or withdraws that."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.views.forms import Form, Rejected
from umplugin.views.pages import STUDENT_PATH
from umplugin.views.view import View
from umplugin.views.wording import INFERENCES

KIND = "dispute"
LONGEST_COMMENT = 1000


def save(view: View, fields: Mapping[str, str]) -> None:
    inference = fields.get("inference", "")
    # Browsers count a line break as one character, and send two.
    comment = fields.get("comment", "").replace("\r\n", "\n").strip()
    if inference not in INFERENCES:
        raise Rejected(phrase("Choose the part of your model that is wrong."))
    if len(comment) > LONGEST_COMMENT:
        raise Rejected(phrase("Keep each answer within %(limit)s characters.", limit=LONGEST_COMMENT))
    if fields.get("withdraw"):
        view.delete(KIND, inference)
    else:
        view.put(KIND, inference, comment)


def premise(view: View, fields: Mapping[str, str]) -> int:
    return view.version_of(KIND, fields.get("inference", ""), fields.get("user", ""))


FORM = Form("student", save, STUDENT_PATH, premise=premise)
