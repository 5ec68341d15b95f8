import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from umplugin.analysis.inputs import Inputs
from umplugin.core.course import build_course
from umplugin.core.entries import Entry
from umplugin.core.phrases import say
from umplugin.features.collaboration import CALIBRATION, INDICATOR_USES, OWN_METRIC
from umplugin.features.collaboration.calibration import CANDIDATES, calibrate
from umplugin.mining.tree_votes import additions


def indicators_of(students, **columns):
    names = [*CANDIDATES, "metric_1", "metric_2", "metric_3"]
    frame = pd.DataFrame(np.random.default_rng(0).random((students, len(names))), columns=names)
    return frame.assign(user=frame.index.astype(str), level="").assign(**columns)


def calibrated(indicators, labels, *entries):
    given = [Entry("1", "label", str(user), "", int(label)) for user, label in enumerate(labels)]
    return calibrate(Inputs(build_course(), entries=[*given, *entries]), indicators)


def test_the_three_additions_by_hand():
    first = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]], dtype=bool)
    second = np.array([[1, 0, 0], [1, 1, 0]], dtype=bool)
    assert additions([first, second, first[:0]], 3).tolist() == [[4, 3, 1], [2, 1.5, 0.5], [1.5, 1, 0.25]]


def test_the_indicators_behind_the_labels_make_the_metric():
    indicators = indicators_of(300)
    planted = ["n_msg", "v_thrd", "m_reply_thrd"]
    labels = 9 - pd.qcut(indicators[planted].sum(axis=1), 9, labels=False)
    results, adopted = calibrated(indicators, labels[:250])
    uses, own = results[INDICATOR_USES], results[OWN_METRIC]["own_metric"]
    assert (set(uses["indicator"][uses["chosen"]]), adopted) == (set(planted), None)
    assert own.tolist() == pytest.approx(
        sum(indicators[name] / indicators[name].max() for name in planted).tolist()
    )
    agreement = results[CALIBRATION].set_index("method")["agreement"]
    assert agreement["own_metric"] == pytest.approx(-spearmanr(own[:250], labels[:250]).statistic)
    assert "level" not in agreement


def test_delta_and_error_by_hand():
    indicators = indicators_of(
        12, metric_1=[3, 3, 1, 1, 1.5, 1.5, 0.5, 0.5, 0, 0, 0, 0], level=["high"] * 6 + ["low"] * 6
    )
    results, _ = calibrated(indicators, [2] * 4 + [5] * 4 + [8] * 4)
    found = results[CALIBRATION].set_index("method")[["delta", "error_percent"]]
    # The labels' means are 2, 1 and 0, with variances 1, 0.25 and 0.
    assert found.loc["metric_1"].tolist() == pytest.approx([1, 100 * (1 / 2 + 0.25 / 1 + 0) / 3])
    # The levels' mean labels are 3 and 7, each with variance 2; their one step spans two of the labels'.
    assert found.loc["level"].tolist() == pytest.approx([2, 100 * (2 / 3 + 2 / 7) / 2])


@pytest.mark.parametrize(
    ("students", "labels", "reason"),
    [(20, [], "once 10 students"), (5, [1, 9] * 6, "once 10 students"), (20, [4] * 12, "do not tell")],
)
def test_too_little_gives_the_reason_and_keeps_an_adopted_metric(students, labels, reason):
    entry = Entry("1", "own_metric", "", "", ["l_msg", "n_msg", "n_thrd"])
    results, adopted = calibrated(indicators_of(students), labels, entry)
    assert reason in say(results[CALIBRATION])
    assert adopted == ("l_msg", "n_msg", "n_thrd")
