"""A teacher's labels, and the metric learnt from them."""

from umplugin.features.collaboration import ADOPTED, CALIBRATION, INDICATOR_USES, LABEL, LABELS
from umplugin.features.collaboration.panels import COLLABORATION_PAGE
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.view import View


def _shown(view: View) -> dict[str, str]:
    labels = {entry.user: str(entry.value) for entry in view.entries(LABEL)}
    return {f"label_{user}": labels.get(user, "") for user in view.students}


@form("students", COLLABORATION_PAGE, shown=_shown)
def labels(view: View, fields: Fields) -> None:
    """A teacher's labels of how well students collaborate. `label_USER` is 1 to 9, or empty for none."""
    saved = _shown(view)
    changed = {
        name.removeprefix("label_"): value
        for name, value in fields.items()
        if name.startswith("label_") and value != saved.get(name)
    }
    if not set(changed.values()) <= {"", *map(str, LABELS)}:
        raise Rejected("A label is a whole number from 1 to 9.")
    for user, value in changed.items():
        view.put(LABEL, "", int(value) if value else None, user)


def on_offer(view: View) -> list[str]:
    """The indicators of the course's own metric, if it follows the labels better than the standard."""
    agreement = {row["method"]: row["agreement"] or 0 for row in view.rows(CALIBRATION)}
    own = agreement.get("own_metric")
    if own is None or own < view.settings.calibration.min_agreement or own <= agreement["metric_1"]:
        return []
    return sorted(row["indicator"] for row in view.rows(INDICATOR_USES) if row["chosen"])


@form("course", COLLABORATION_PAGE, premise=lambda view, fields: view.version_of(ADOPTED, ""))
def own_metric(view: View, fields: Fields) -> None:
    """Adopting the course's own collaboration metric, or going back to the standard one.

    `indicators` names those that the teacher was shown, with commas; empty goes back.
    """
    wanted = fields.get("indicators")
    if wanted not in ("", ",".join(on_offer(view))):
        raise Rejected("That measure is no longer on offer. Look at the current one below.")
    view.put(ADOPTED, "", on_offer(view) if wanted else None)
