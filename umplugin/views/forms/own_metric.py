"""Adopting the course's own collaboration metric, or going back to the standard one."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.calibration import ADOPTED, CALIBRATION, INDICATOR_USES
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def on_offer(view: View) -> list[str]:
    """The indicators of the course's own metric, if it follows the labels well enough to be adopted."""
    agreement = next(
        (row["agreement"] for row in view.rows(CALIBRATION) if row["method"] == "own_metric"), None
    )
    if agreement is None or agreement < view.settings.calibration.min_agreement:
        return []
    return sorted(row["indicator"] for row in view.rows(INDICATOR_USES) if row["chosen"])


def save(view: View, fields: Mapping[str, str]) -> None:
    """`indicators` names those that the teacher was shown, with commas; empty goes back."""
    if not view.may_configure:
        raise Forbidden(phrase("You may not change this."))
    wanted = fields.get("indicators")
    if wanted == "":
        view.delete(ADOPTED, "")
    elif wanted == ",".join(on_offer(view)):
        view.put(ADOPTED, "", on_offer(view))
    else:
        raise Rejected(phrase("That measure is no longer on offer. Look at the current one below."))


FORM = Form("teacher", save, "collaboration", premise=lambda view, fields: view.version_of(ADOPTED, ""))
