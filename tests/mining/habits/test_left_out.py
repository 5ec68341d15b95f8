import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.habit_classes import two_kinds
from umplugin.analysis.frames import inputs_of
from umplugin.features.habits.inputs import action_log, outcome_of
from umplugin.mining.habits.evaluation import evaluate, predict_left_out
from umplugin.mining.habits.settings import BehaviourSettings
from umplugin.mining.habits.subspace import subspace_labels


def arrays(events, grades):
    inputs = inputs_of(events=events, grades=grades)
    return action_log(inputs), outcome_of(inputs).values


@pytest.mark.parametrize("seen", [10, 30, 50])
def test_later_actions_and_the_own_grade_do_not_reach_a_prediction(seen):
    events, grades = two_kinds()
    later = events.index[events["user"] == "careful0"][seen:]
    changed = events.copy()
    changed.loc[later, "action"] = np.resize(["read", *["attempt_quiz"] * 4], len(later))
    changed.loc[later, "time"] = events["time"][later[0] - 1] + np.arange(1, len(later) + 1)
    regraded = grades.assign(grade=grades["grade"].mask(grades["user"] == "careful0", 0))
    before, after = (
        predict_left_out(*arrays(*frames), np.array([0]), BehaviourSettings(), percents=(seen, 100))
        for frames in ((events, grades), (changed, regraded))
    )
    assert before.labels.tolist() == after.labels.tolist()
    assert len(before.predictions) == 6
    for method, predicted in before.predictions.items():
        assert predicted[0] == after.predictions[method][0]
    if seen == 10:
        assert before.predictions["rules"][1] != after.predictions["rules"][1]


@pytest.mark.parametrize("seed", range(3))
def test_the_random_subspace_is_scikit_learns(seed):
    random = np.random.default_rng(seed)
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
    peer = BaggingClassifier(tree, max_features=0.5, bootstrap=False, random_state=seed)
    for clusters in (2, 3):
        known, rows = np.where(random.random((2, 80, 9)) < 0.2, np.nan, random.normal(size=(2, 80, 9)))
        labels = np.arange(80) % clusters
        expected = peer.fit(known, labels).predict(rows).tolist()
        assert subspace_labels(known, labels, rows, seed).tolist() == expected
        assert [subspace_labels(known, labels, row[None], seed)[0] for row in rows[:8]] == expected[:8]


@pytest.mark.parametrize("name", ["epm", "uef"])
def test_real_students_are_placed_better_than_the_majority_class_early(shared, name):
    log, outcomes = arrays(*(pd.read_csv(shared / name / file) for file in ("events.csv.gz", "grades.csv")))
    table = evaluate(log, outcomes, BehaviourSettings(max_left_out=0), percents=(15,))
    means = table.groupby("method")["accuracy"].mean()
    assert means["majority class"] == pytest.approx(1 / (table["cluster"].max() + 1), abs=0.02)
    assert means["rules"] > means["majority class"] + 0.05
