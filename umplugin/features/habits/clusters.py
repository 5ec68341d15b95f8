"""Ways of working, their rules and their link to outcomes (Kardan and Conati)."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Results, Table
from umplugin.features import habits as tables
from umplugin.features.habits import wording
from umplugin.features.habits.inputs import Outcome, action_log, earlier_model, outcome_of
from umplugin.mining.habits.discovery import discover
from umplugin.mining.habits.features import ActionLog
from umplugin.mining.habits.model import HabitModel
from umplugin.mining.habits.outcome import Contrast, Link
from umplugin.mining.habits.placement import Placement, classify, known_share


def analyse(inputs: Inputs) -> Results:
    """An earlier course's model, if there is one, places the students. The course still gets its own."""
    log, outcome = action_log(inputs), outcome_of(inputs)
    name, borrowed, remark = "", None, None
    if earlier := earlier_model(inputs):
        borrowed = _borrowed(inputs, log, earlier[1])
        name = earlier[0] if borrowed else ""
        if not borrowed:
            remark = phrase(
                "The habits of %(course)s are not used, because its kinds of action differ from these.",
                course=earlier[0],
            )
    own_model: pd.DataFrame | Phrase
    try:
        found = discover(log, outcome.values, inputs.settings.behaviours, inputs.settings.seed)
        own_model = pd.DataFrame([found.model.to_data()])
    except Unavailable as missing:
        if not borrowed:
            raise
        own_model = missing.reason
    if borrowed:
        placement, link = borrowed, Link(np.nan, (Contrast(),) * len(borrowed.model.standings))
    else:
        placement, link = found.placement(), found.link
    no_link = _why_no_link(placement, link, outcome, name)
    basis = (name, remark, outcome.measure, no_link, link.p, bool(borrowed) or outcome.dated, outcome.is_gain)
    return {
        **describe(inputs, log, placement, link, outcome),
        tables.HABIT_BASIS: pd.DataFrame([basis], columns=tables.HABIT_BASIS.columns),
        tables.HABIT_MODEL: own_model,
    }


def describe(
    inputs: Inputs, log: ActionLog, placement: Placement, link: Link, outcome: Outcome
) -> dict[Table, pd.DataFrame]:
    """The tables of a placed class. Clusters are numbered by size, which tells nothing of grades."""
    model, labels = placement.model, placement.labels
    users = inputs.course.students[placement.students].tolist()
    traits = [wording.traits(placement, cluster) for cluster in range(len(model.standings))]
    descriptions = [wording.description(conditions) for conditions in traits]
    hints = [(users[row], *hint) for row, hint in sorted(wording.hints(placement).items())]
    own = pd.DataFrame({"user": users, "habits": wording.own_habits(placement, traits)})
    own["whole_minutes"] = inputs.events.whole_minutes
    # What students see compares them with the class, so it needs a class.
    shown = slice(None if len(users) >= inputs.settings.pages.min_class else 0)
    features = dict(zip(model.features, placement.features.T, strict=True))
    return {
        tables.BEHAVIOURS: pd.DataFrame(
            {
                "user": users,
                "cluster": labels + 1,
                "score": placement.scores[np.arange(len(labels)), labels],
                "description": [descriptions[cluster] for cluster in labels],
                "standing": [model.standings[cluster] for cluster in labels],
                "outcome": outcome.values[placement.students],
            }
        ),
        tables.FEATURES: pd.DataFrame(
            {"user": users, "actions": log.totals()[placement.students], **features}
        ),
        tables.RULES: rule_table(placement),
        tables.CLUSTERS: pd.DataFrame(
            {
                "cluster": np.arange(len(traits)) + 1,
                "students": np.bincount(labels, minlength=len(traits)),
                "description": descriptions,
                "standing": model.standings,
                "p": [contrast.p for contrast in link.clusters],
                "cohen_d": [contrast.cohen_d for contrast in link.clusters],
            }
        ),
        tables.OWN_HABITS: own[shown],
        tables.HINTS: pd.DataFrame(hints, columns=tables.HINTS.columns)[shown],
    }


def rule_table(placement: Placement) -> pd.DataFrame:
    """Confidence and coverage are those among the students placed, wherever the rules came from."""
    rules = placement.stage.rules
    clusters = np.array([rule.cluster for rule in rules], dtype=np.int64)
    members = placement.labels[:, None] == clusters
    hits = (placement.holds & members).sum(axis=0)
    with np.errstate(invalid="ignore"):
        confidence, coverage = hits / placement.holds.sum(axis=0), hits / members.sum(axis=0)
    columns = (clusters + 1, list(map(str, rules)), confidence, coverage, [rule.confidence for rule in rules])
    return pd.DataFrame(dict(zip(tables.RULES.columns, columns, strict=True)))


def _borrowed(inputs: Inputs, log: ActionLog, model: HabitModel) -> Placement | None:
    settings = inputs.settings.behaviours
    if known_share(model, log) < settings.min_shared_actions:
        return None
    log = log if log.max_pause == model.max_pause else action_log(inputs, model.max_pause)
    return classify(model, log, settings.min_actions_to_classify)


def _why_no_link(placement: Placement, link: Link, outcome: Outcome, earlier: str) -> Phrase | None:
    if any(placement.model.standings):
        return None
    if earlier:
        return phrase("In %(course)s, none of them clearly went with better results.", course=earlier)
    if np.isnan(outcome.values).all():
        return phrase(
            "There are no grades yet. This fills once students have a %(measure)s.", measure=outcome.measure
        )
    if np.isnan(link.p):
        return phrase("Too few students have a result yet to say whether one of them works better.")
    return phrase("None of them clearly goes with better results: the differences could be chance.")
