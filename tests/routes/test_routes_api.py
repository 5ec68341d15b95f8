import pandas as pd
import pytest

from tests.routes.test_routes import cells, log
from umplugin.core.errors import InputError
from umplugin.features.routes.functions import find_patterns, match_paths, mine_sequences

CLICKS = pd.DataFrame({"who": list("pqpqpp"), "sequence": [1, 1, 1, 1, 2, 2], "item": list("aabbab")})
EVENTS = log({"ana": ["a b c"], "ben": ["a x b c"], "cai": ["a", "b"]})


def test_support_by_sequence_or_by_owner():
    assert cells(mine_sequences(CLICKS, min_count=2, kind="closed", owner="who"), "pattern", "support") == [
        (("a", "b"), 2)
    ]
    assert dict(cells(mine_sequences(CLICKS, min_count=2, sequence="who"), "pattern", "support")) == {
        ("a",): 2,
        ("b",): 2,
        ("a", "b"): 2,
    }


def test_an_empty_frame_has_no_patterns():
    assert mine_sequences(CLICKS.head(0), min_count=1, owner="who").empty


@pytest.mark.parametrize(
    ("frame", "cause"), [(CLICKS[["item"]], "no column 'sequence'"), (CLICKS.shift(), "empty cells")]
)
def test_a_bad_frame_is_explained(frame, cause):
    with pytest.raises(InputError, match=cause):
        mine_sequences(frame, min_count=1)


def test_patterns_of_a_plain_log():
    assert cells(find_patterns(EVENTS), "pattern", "students") == [("a → b → c", 2)]


def test_paths_in_a_plain_log():
    found = match_paths(EVENTS, paths={"main": "a ; b ; [z]"})
    assert cells(found, "strict_students", "weak_students", "eventual_students") == [(1, 2, 3)]
    assert "No activity is called “z”" in found["problems"][0]
    with pytest.raises(InputError, match=r"path main .* character 4"):
        match_paths(EVENTS, paths={"main": "a ;"})
