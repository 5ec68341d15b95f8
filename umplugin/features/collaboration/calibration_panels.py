"""The teacher's labels."""

from collections import Counter
from typing import Any

from umplugin.core.phrases import N_
from umplugin.features.collaboration import ADOPTED, CALIBRATION, INDICATOR_USES, LABEL, LABELS
from umplugin.features.collaboration.forms import on_offer
from umplugin.features.collaboration.panels import COLLABORATION_PAGE
from umplugin.views.listing import listing
from umplugin.views.pages import panel
from umplugin.views.view import View

_METHODS = {
    "metric_1": N_("Standard measure"),
    "metric_2": N_("Standard, plus replies per post"),
    "metric_3": N_("Standard, plus discussions started"),
    "own_metric": N_("This course's own measure"),
    "level": N_("The three levels"),
}
_INDICATORS = {
    "n_thrd": N_("discussions started"),
    "n_msg": N_("posts written"),
    "v_thrd": N_("bursts of new discussions"),
    "v_msg": N_("bursts of posts"),
    "l_thrd": N_("starting discussions steadily"),
    "l_msg": N_("posting steadily"),
    "n_reply_thrd": N_("replies in their discussions"),
    "n_reply_msg": N_("replies to their posts"),
    "m_reply_thrd": N_("replies per discussion"),
    "m_reply_msg": N_("replies per post"),
}


@panel({COLLABORATION_PAGE: 50})
def calibration(view: View) -> dict[str, Any] | None:
    """The teacher's labels, and how well each measure of collaboration follows them."""
    methods = {row["method"]: row for row in view.rows(CALIBRATION)}
    if not methods and not view.can_post("labels"):
        return None
    labels = {entry.user: entry.value for entry in view.entries(LABEL)}
    students = [
        {"user": user, "name": view.names[user], "label": labels.get(user, "")} for user in view.students
    ]
    namesakes = Counter(student["name"] for student in students)
    return {
        "namesakes": {name for name, count in namesakes.items() if count > 1},
        "methods": methods,
        "why": view.why(CALIBRATION),
        "uses": view.rows(INDICATOR_USES),
        "offered": on_offer(view),
        "adopted": next((entry.value for entry in view.entries(ADOPTED, "")), []),
        "students": listing(view, "calibration", students, ["name"]),
        "labelled": sum(student["label"] != "" for student in students),
        "scale": LABELS,
        "method_names": _METHODS,
        "words": lambda indicators: view.language.listed(
            view.language.gettext(_INDICATORS[name]) for name in indicators
        ),
    }
