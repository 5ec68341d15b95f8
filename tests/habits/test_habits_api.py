import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.habit_classes import DAY, START, two_kinds
from umplugin import (
    HabitClassifier,
    InputError,
    Settings,
    attention_list,
    behaviour_features,
    evaluate_behaviours,
)


@pytest.fixture(scope="module")
def fitted():
    events, grades = two_kinds()
    return HabitClassifier().fit(events, grades=grades)


def test_features_by_hand():
    steps = [(0, "read"), (9, "read"), (108, "reply"), (2000, "read")]
    events = pd.DataFrame(
        [("a", START + time, action, "x") for time, action in steps] + [("b", START, "read", "x")],
        columns=["user", "time", "action", "item"],
    )
    # Pauses after reading: 9 s and 99 s. The one after replying ends the session, so it is unknown.
    expected = [[0.75, 1.5 * math.log(10), 0.5 * math.log(10), 0.25, np.nan, np.nan]]
    expected += [[1, np.nan, np.nan, 0, np.nan, np.nan]]
    np.testing.assert_allclose(behaviour_features(events).set_index("user"), expected, atol=1e-6)


def test_last_years_model_places_a_new_class_on_its_second_day(fitted, tmp_path):
    fitted.save(tmp_path / "model.json")
    assert "careful" not in (tmp_path / "model.json").read_text()
    loaded = HabitClassifier.load(tmp_path / "model.json")
    assert loaded.model_ == fitted.model_
    placed = loaded.predict(two_kinds(days=2, seed=1, start=START + 364 * DAY)[0])
    assert (placed["user"].str.startswith("hasty") == (placed["cluster"] == 2)).all()


@given(
    st.lists(
        st.tuples(
            st.sampled_from("abc"),
            st.sampled_from([0, 5, 100, 1800, 1801, 2 * DAY]),
            st.sampled_from(["read", "reply", "attempt_quiz", "unheard of"]),
        ),
        min_size=1,
        max_size=40,
    ),
    st.sampled_from([None, START - 3 * DAY]),
)
def test_one_action_at_a_time_ends_in_the_scores_of_the_batch(fitted, steps, start):
    classifier = HabitClassifier(settings=Settings(behaviours={"min_shared_actions": 0}))
    classifier.model_ = fitted.model_
    events = pd.DataFrame(steps, columns=["user", "time", "action"]).assign(item="x")
    events["time"] = START + events["time"].cumsum()
    live = classifier.follow(start=start)
    for event in events.itertuples():
        live.update(event.user, event.time, event.action)
    for row in classifier.predict(events, start=start).itertuples():
        assert live.classify(row.user) == (row.cluster, {1: row.score_1, 2: row.score_2})


def test_live_and_batch_agree_on_a_real_course(shared):
    events = pd.read_csv(shared / "uef" / "events.csv.gz")
    classifier, early = HabitClassifier().fit(events), events[:8000]
    live = classifier.follow()
    for event in early.itertuples():
        live.update(event.user, event.time, event.action)
    batch = classifier.predict(early).set_index("user").drop(columns="cluster")
    assert [list(live.classify(user).scores.values()) for user in batch.index] == batch.to_numpy().tolist()


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model.pop("stages"),
        lambda model: model["actions"].pop(),
        lambda model: model["stages"][0]["rules"][0].update(cluster=7),
        lambda model: model["stages"][0]["rules"][0].update(conditions=[["read_frequency", "==", 1]]),
    ],
)
def test_a_damaged_model_is_refused(fitted, tmp_path, damage):
    model = fitted.model_.to_data()
    damage(model)
    (tmp_path / "model.json").write_text(json.dumps([model]))
    with pytest.raises(InputError, match="not a saved model"):
        HabitClassifier.load(tmp_path / "model.json")


def test_misuse_is_explained(fitted, tmp_path):
    events, live = two_kinds()[0], fitted.follow()
    live.update("a", "2026-01-02 10:00", "read")
    (tmp_path / "empty.json").write_text("[]")
    for call, message in [
        (lambda: HabitClassifier().predict(events), "no model yet"),
        (lambda: HabitClassifier.load(tmp_path / "absent.json"), "cannot be read"),
        (lambda: HabitClassifier.load(tmp_path / "empty.json"), "holds no saved model"),
        (lambda: fitted.predict(events.assign(action="click")), "does not know"),
        (lambda: live.update("a", "2026-01-02 09:00", "read"), "time order"),
        (lambda: live.update("a", "soon", "read"), "not a time"),
        (lambda: live.classify("b"), "No action of b"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_evaluation_of_planted_habits():
    events, grades = two_kinds()
    table = evaluate_behaviours(
        events, grades=grades, settings=Settings(behaviours={"max_left_out": 0, "folds": 3})
    )
    halfway = table[table["percent"] == 50].set_index(["method", "cluster"])
    assert halfway.loc["rules", "accuracy"].tolist() == [1, 1]
    assert halfway.loc["majority class", "accuracy"].tolist() == [1, 0]
    assert halfway.loc["median-split tree", "students"].tolist() == [15, 15]


def test_attention_list_in_words():
    events = two_kinds(days=20)[0]
    events = events[(events["user"] != "hasty3") | (events["time"] < START + 10 * DAY)]
    table = attention_list(events, as_of=START + 19 * DAY)
    assert table[table["flagged"]][["user", "rank", "reasons"]].to_numpy().tolist() == [
        ["hasty3", 1, "no visit for 10 days, after coming about every day"]
    ]
