"""Study habits, ways of working, their rules and their link to outcomes (Kardan and Conati)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Results
from umplugin.features import habits as tables
from umplugin.features.habits import traits
from umplugin.features.habits.inputs import Outcome, action_log, earlier_model, outcome_of
from umplugin.features.habits.study_habits import no_results, result_table, study_table, term_of, term_table
from umplugin.features.habits.tips import action_tips, study_tips
from umplugin.mining.habits.discovery import discover
from umplugin.mining.habits.features import ActionLog, feature_names, features_of
from umplugin.mining.habits.model import HabitModel
from umplugin.mining.habits.outcome import Contrast, Link
from umplugin.mining.habits.placement import Placement, classify, known_share
from umplugin.mining.habits.study import HABITS

_OF_CLUSTERS = (
    tables.BEHAVIOURS,
    tables.FEATURES,
    tables.RULES,
    tables.CLUSTERS,
    tables.OWN_HABITS,
    tables.HINTS,
)


def analyse(inputs: Inputs) -> Results:
    """An earlier course's model, if there is one, places the students. The course still gets its own."""
    log, outcome = action_log(inputs), outcome_of(inputs)
    study, term = study_table(inputs, log) if log.study else None, term_of(inputs, log)
    name, model = earlier_model(inputs) or ("", None)
    placement, remark = model and _borrowed(inputs, log, model), outcome.remark
    if model and not placement:
        remark = phrase(
            "The habits of %(course)s are not used, because its kinds of action differ from these.",
            course=name,
        )
        name = ""
    link, stable = Link(np.nan, (Contrast(),) * len(model.standings if model else ())), True
    own_model: pd.DataFrame | Phrase
    try:
        found = discover(log, outcome.values, inputs.settings.behaviours, inputs.settings.seed)
        own_model = pd.DataFrame([replace(found.model, term=term).to_data()])
        if not placement:
            placement, link, stable = found.placement(), found.link, found.grouping.is_stable()
    except Unavailable as missing:
        own_model = missing.reason
    basis = (
        *(name, remark, outcome.measure, placement and _why_no_link(placement, link, outcome, name), link.p),
        *(bool(name) or outcome.dated, outcome.is_gain, stable),
        *(list(placement.model.linked if placement else ()), outcome.in_marks),
    )
    fine_grained = phrase("Study habits need the log of an LMS, with its material.")
    return {
        **(
            describe(inputs, log, placement, link, outcome, study)
            if placement
            else dict.fromkeys(_OF_CLUSTERS, own_model)
        ),
        tables.STUDY_HABITS: fine_grained if study is None else study,
        tables.HABIT_RESULTS: fine_grained if study is None else result_table(log, study, outcome),
        tables.TERM: term_table(term, model.term if model else ()),
        tables.HABIT_BASIS: pd.DataFrame([basis], columns=tables.HABIT_BASIS.columns),
        tables.HABIT_MODEL: own_model,
    }


def describe(
    inputs: Inputs,
    log: ActionLog,
    placement: Placement,
    link: Link,
    outcome: Outcome,
    study: pd.DataFrame | None,
) -> Results:
    """The tables of a placed class. Clusters are numbered by size, which tells nothing of grades."""
    model, labels = placement.model, placement.labels
    users, totals = inputs.course.students[placement.students].tolist(), log.totals()[placement.students]
    found = [traits.traits(placement, cluster) for cluster in range(len(model.standings))]
    descriptions, ways = list(map(traits.description, found)), traits.names(found)
    tips = (
        study_tips(placement, study) if model.study and study is not None else action_tips(placement, totals)
    )
    own = pd.DataFrame({"user": users, "habits": traits.own_habits(placement, [] if model.study else found)})
    own["whole_minutes"] = inputs.events.whole_minutes
    # What students see compares them with the class, so it needs a class.
    shown = slice(None if len(users) >= inputs.settings.pages.min_class else 0)
    of_actions = (
        features_of(log.tally(model.actions)[0, placement.students]) if model.study else placement.features
    )
    features = dict(zip(feature_names(model.actions), of_actions.T, strict=True))
    features |= zip(HABITS, placement.features.T, strict=True) if model.study else ()
    return {
        tables.BEHAVIOURS: pd.DataFrame(
            {
                "user": users,
                "cluster": labels + 1,
                "score": placement.scores[np.arange(len(labels)), labels],
                "description": [descriptions[cluster] for cluster in labels],
                "standing": [model.standings[cluster] for cluster in labels],
                "outcome": outcome.values[placement.students],
                "way": [ways[cluster] for cluster in labels],
            }
        ),
        tables.FEATURES: pd.DataFrame({"user": users, "actions": totals, **features}),
        tables.RULES: rule_table(placement),
        tables.CLUSTERS: pd.DataFrame(
            {
                "cluster": np.arange(len(found)) + 1,
                "students": np.bincount(labels, minlength=len(found)),
                "description": descriptions,
                "standing": model.standings,
                "p": [contrast.p for contrast in link.clusters],
                "cohen_d": [contrast.cohen_d for contrast in link.clusters],
                "way": ways,
            }
        ),
        tables.OWN_HABITS: own[shown],
        tables.HINTS: pd.DataFrame(
            [(users[row], *tips[row]) for row in sorted(tips)], columns=tables.HINTS.columns
        )[shown],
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
    if np.isnan(link.p):
        return no_results(outcome)
    return phrase("None of them clearly goes with better results: the differences could be chance.")
