"""A course's own collaboration metric, learnt from a teacher's labels, after Anaya and Boticario."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Results, Row
from umplugin.features.collaboration import ADOPTED, CALIBRATION, INDICATOR_USES, LABEL, OWN_METRIC

# m_thrd and m_msg are n_thrd and n_msg over a constant: they would split those two's uses, or double a term.
CANDIDATES = [
    *("l_msg", "n_reply_msg", "l_thrd", "n_thrd", "m_reply_msg", "n_msg"),
    *("n_reply_thrd", "m_reply_thrd", "v_msg", "v_thrd"),
]
METRICS = ("metric_1", "metric_2", "metric_3")
_TERMS = 3
_LEVELS = {"high": 1, "medium": 2, "low": 3}


def calibrate(inputs: Inputs, indicators: pd.DataFrame) -> tuple[Results, tuple[str, ...] | None]:
    """The calibration's tables, and the indicators of the metric that the teacher adopted, if any."""
    adopted = next((tuple(entry.value) for entry in inputs.typed(ADOPTED)), None)
    try:
        return _tables(inputs, indicators), adopted
    except Unavailable as missing:
        return dict.fromkeys((CALIBRATION, INDICATOR_USES, OWN_METRIC), missing.reason), adopted


def _tables(inputs: Inputs, indicators: pd.DataFrame) -> Results:
    given = {entry.user: entry.value for entry in inputs.typed(LABEL)}
    least = inputs.settings.calibration.min_labels
    if len(given) < least:
        raise Unavailable(_too_few(least))
    students = indicators.assign(label=indicators["user"].map(given).astype("Int64"))
    if students["label"].count() < least:
        raise Unavailable(_too_few(least))
    uses = _indicator_uses(inputs, students.dropna(subset="label"))
    terms = students[uses["indicator"][uses["chosen"]].tolist()]
    students["own_metric"] = (terms / terms.max()).sum(axis=1)
    labelled = students.dropna(subset="label").astype({"label": int})
    methods = [_judge_metric(labelled, name) for name in (*METRICS, "own_metric")]
    if labelled["level"].isin(_LEVELS).all():
        methods.append(_judge_levels(labelled))
    return {
        CALIBRATION: pd.DataFrame(methods).assign(labelled=len(labelled)),
        INDICATOR_USES: uses,
        OWN_METRIC: students[list(OWN_METRIC.columns)],
    }


def _too_few(least: int) -> Phrase:
    return phrase("This fills once %(least)s students have a label.", least=least)


def _indicator_uses(inputs: Inputs, labelled: pd.DataFrame) -> pd.DataFrame:
    """Over four data sets: everyone or only those who posted, by nine labels or by three bands."""
    from umplugin.mining.tree_votes import additions, tree_uses

    rows, labels = labelled[CANDIDATES].to_numpy(float), labelled["label"].to_numpy(np.int64)
    posted = labelled["n_msg"].to_numpy() > 0
    uses = [
        tree_uses(rows[kept], target[kept], inputs.settings.calibration.min_leaf, inputs.settings.seed)
        for kept in (np.ones_like(posted), posted)
        for target in (labels, (labels - 1) // 3)
        if kept.any()
    ]
    totals = additions(uses, len(CANDIDATES))
    if not totals.any():
        raise Unavailable("The forums do not tell the labelled students apart. Label a wider range of them.")
    share = (totals / totals.sum(axis=1, keepdims=True)).sum(axis=0).round(9)
    agreement = np.nan_to_num([_agreement(labelled[name], labelled["label"]) for name in CANDIDATES])
    order = np.lexsort((-agreement, -share))
    return pd.DataFrame(
        {
            "indicator": np.array(CANDIDATES)[order],
            **{f"addition_{number}": total[order] for number, total in enumerate(totals, start=1)},
            "chosen": np.arange(len(order)) < _TERMS,
        }
    )


def _judge_metric(labelled: pd.DataFrame, name: str) -> Row:
    """Δ is how far the metric's mean falls from one label in use to the next."""
    step, error = _step_and_error(labelled[name], labelled["label"])
    agreement = _agreement(labelled[name], labelled["label"])
    return {"method": name, "delta": -step, "error_percent": error, "agreement": agreement}


def _judge_levels(labelled: pd.DataFrame) -> Row:
    """Δ is how far the mean label rises from level to level, spread over as many steps as the labels have."""
    level = labelled["level"].map(_LEVELS).astype(int)
    step, error = _step_and_error(labelled["label"], level)
    delta = step * (level.nunique() - 1) / (labelled["label"].nunique() - 1)
    agreement = _agreement(-level, labelled["label"])
    return {"method": "level", "delta": delta, "error_percent": error, "agreement": agreement}


def _step_and_error(values: pd.Series, groups: pd.Series) -> tuple[float, float]:
    """The mean step between consecutive groups' means, and the mean of variance over mean, in percent."""
    grouped = values.groupby(groups)
    means = grouped.mean()
    return float(means.diff().mean()), float(100 * (grouped.var(ddof=0) / means).fillna(0).mean())


def _agreement(values: pd.Series, labels: pd.Series) -> float:
    """Spearman's correlation, signed so that 1 means that the highest values have label 1."""
    if values.nunique() < 2:
        return np.nan
    return -float(np.corrcoef(values.rank(), labels.astype(int).rank())[0, 1])
