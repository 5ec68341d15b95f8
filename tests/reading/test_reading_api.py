import pandas as pd
import pytest

import umplugin
from umplugin.core.errors import InputError
from umplugin.settings import Settings

EVENTS = pd.DataFrame(
    [
        (user, f"2025-03-03 10:0{minute}", "view", item)
        for user in range(11)
        for minute, item in [(0, "Intro"), (5, "Proofs")]
    ]
    + [(11, "2025-03-03 10:00", "view", "Intro")],
    columns=["user", "time", "action", "item"],
)


def ratings(user=0, item="Proofs", rating=5):
    return pd.DataFrame({"user": [user], "item": [item], "rating": [rating]})


def test_recommend_gives_plain_text_in_any_order_of_rows():
    table = umplugin.recommend(EVENTS.sample(frac=1, random_state=0))
    assert table[["user", "rank", "item"]].to_numpy().tolist() == [[11, 1, "Proofs"]]
    assert table["reason"][0] == "Many classmates have opened it lately."


def test_preferences_and_expertise_take_ratings():
    assert umplugin.infer_preferences(EVENTS, ratings=ratings(0.0))["preference"][:4].tolist() == [
        0.75,
        1,
        0.75,
        0.5,
    ]
    settings = Settings(
        preferences={"topics": {"Logic": ["*"]}, "levels": {"beginning": ["Intro"], "advanced": ["Proofs"]}}
    )
    levels = umplugin.infer_preferences(EVENTS, table="expertise", ratings=ratings(), settings=settings)[
        "level"
    ]
    assert levels[:2].tolist() == ["advanced", "beginning"]


def test_fusion_skips_empty_cells_and_missing_columns():
    fused = umplugin.fuse_indicators(
        pd.DataFrame({"read_long": [True, False, None], "scrolled": [1, None, None]})
    )
    assert fused["preference"].tolist() == pytest.approx([0.525 / (0.525 + 0.0875), 0.25, 0.5])


def test_prediction_fills_the_missing_pairs():
    known = pd.DataFrame(
        {"user": list("aabbc"), "item": list("xyxyx"), "preference": [0.9, 0.8, 0.1, 0.2, 0.8]}
    )
    assert umplugin.predict_preferences(known).to_numpy().tolist() == [["c", "y", pytest.approx(0.8)]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: umplugin.recommend(EVENTS, ratings=ratings(rating=7)), "1 to 5"),
        (lambda: umplugin.recommend(EVENTS, ratings=ratings(item="Lemmas")), "Lemmas"),
        (lambda: umplugin.recommend(EVENTS, ratings=pd.concat([ratings()] * 2)), "repeat"),
        (lambda: umplugin.predict_preferences(ratings()), "lacks a column"),
        (lambda: umplugin.predict_preferences(ratings().assign(preference=5)), "0 to 1"),
        (lambda: umplugin.fuse_indicators(pd.DataFrame({"read_long": [90]})), "1, 0"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
