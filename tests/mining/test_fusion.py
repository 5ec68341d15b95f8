import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umplugin.mining.fusion import Fusion

NAN = np.nan
MODEL = Fusion(0.4, (0.8, 0.6, 0.3, 0.5), (0.2, 0.4, 0.1, 0.25))


@pytest.mark.parametrize(
    ("indicators", "expected"),
    [
        # 0.4 * 0.8 * 0.4 * 0.3 * 0.5 against 0.6 * 0.2 * 0.6 * 0.1 * 0.75
        ([1, 0, 1, 0], 0.0192 / (0.0192 + 0.0054)),
        ([1, NAN, NAN, NAN], 0.32 / (0.32 + 0.12)),
        ([0, NAN, NAN, NAN], 0.08 / (0.08 + 0.48)),
        ([NAN, NAN, NAN, NAN], 0.4),
    ],
)
def test_preference_worked_by_hand(indicators, expected):
    assert MODEL.preference(np.array([indicators], float)) == pytest.approx([expected])


def test_fit_worked_by_hand():
    indicators = np.array([[1, 1, NAN, NAN], [1, NAN, NAN, NAN], [0, 0, NAN, NAN], [0, 1, NAN, NAN]])
    fitted = MODEL.fitted(indicators, np.array([True, True, True, False]), strength=2)
    assert fitted.prior == pytest.approx((3 + 0.8) / 6)
    assert fitted.if_liked == pytest.approx(((2 + 1.6) / 5, (1 + 1.2) / 4, 0.3, 0.5))
    assert fitted.if_not_liked == pytest.approx((0.4 / 3, (1 + 0.8) / 3, 0.1, 0.25))


chance = st.floats(0.001, 0.999)
chances = st.tuples(*[chance] * 4)
case = st.tuples(st.lists(st.sampled_from([0, 1, NAN]), min_size=4, max_size=4), st.booleans())


@given(st.builds(Fusion, chance, chances, chances), st.lists(case, min_size=1, max_size=20))
def test_preferences_stay_within_0_and_1(model, cases):
    indicators, liked = (np.array(part) for part in zip(*cases, strict=True))
    for each in (model, model.fitted(indicators, liked, strength=0.5)):
        preference = each.preference(indicators)
        assert ((preference >= 0) & (preference <= 1)).all()
