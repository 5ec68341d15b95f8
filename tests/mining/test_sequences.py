import csv
from collections import defaultdict
from itertools import combinations, pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umplugin.core.errors import InputError
from umplugin.mining.sequences import Sequences, TooManyPatterns, mine, miner
from umplugin.mining.sequences.spmf import read_sequences

KINDS = ["frequent", "closed", "maximal"]


def subsequences(sequence, max_length=None, max_gap=None):
    return {
        tuple(sequence[at] for at in places)
        for length in range(1, (max_length or len(sequence)) + 1)
        for places in combinations(range(len(sequence)), length)
        if max_gap is None or all(b - a <= max_gap + 1 for a, b in pairwise(places))
    }


def brute_force(lists, owners, min_count, kind, max_length=None, max_gap=None):
    holders = defaultdict(set)
    for sequence, owner in zip(lists, owners or range(len(lists)), strict=True):
        for pattern in subsequences(sequence, max_length, max_gap):
            holders[pattern].add(owner)
    frequent = {pattern: len(who) for pattern, who in holders.items() if len(who) >= min_count}
    absorbed = {
        shorter
        for longer, support in frequent.items()
        for shorter in subsequences(longer, max_gap=None if max_gap is None else 0) - {longer}
        if kind == "maximal" or (kind == "closed" and frequent[shorter] == support)
    }
    return {pattern: support for pattern, support in frequent.items() if pattern not in absorbed}


def as_dict(patterns):
    found = dict(zip(patterns.tuples(), patterns.support.tolist(), strict=True))
    assert len(found) == len(patterns)
    return found


@st.composite
def databases(draw):
    lists = draw(st.lists(st.lists(st.sampled_from([0, 1, 2, 7, 10**15]), max_size=7), max_size=8))
    owners = st.lists(st.sampled_from([5, 0, 99, 3]), min_size=len(lists), max_size=len(lists))
    return lists, draw(st.none() | owners)


@settings(max_examples=500, deadline=None)
@given(
    databases(),
    st.integers(1, 3),
    st.sampled_from(KINDS),
    st.none() | st.integers(1, 4),
    st.none() | st.integers(0, 2),
    st.sampled_from([0, 10**6]),
)
def test_agrees_with_brute_force(database, min_count, kind, max_length, max_gap, mask_bytes):
    with patch.object(miner, "_MASK_BYTES", mask_bytes):
        found = mine(Sequences.of(*database), min_count, kind, max_length=max_length, max_gap=max_gap)
    assert as_dict(found) == brute_force(*database, min_count, kind, max_length, max_gap)


@pytest.mark.parametrize("max_gap", [None, 1])
def test_many_items_in_long_sequences(max_gap):
    random = np.random.default_rng(1)
    lists = [random.integers(0, 140, size).tolist() for size in [150, *[20] * 200]]
    lists += [[1, 2, 3]] * 300
    owners = random.integers(0, 400, len(lists)).tolist()
    found = mine(Sequences.of(lists, owners), 2, max_length=3, max_gap=max_gap)
    assert as_dict(found) == brute_force(lists, owners, 2, "frequent", 3, max_gap)


@settings(max_examples=200, deadline=None)
@given(databases(), st.integers(1, 40), st.sampled_from(KINDS), st.none() | st.just(0))
def test_fitting_takes_the_lowest_count_within_the_budget(database, budget, kind, max_gap):
    supports = brute_force(*database, 1, "frequent", max_gap=max_gap).values()
    lowest = next(n for n in range(1, 10) if sum(support >= n for support in supports) <= budget)
    found = mine(Sequences.of(*database), 1, kind, max_gap=max_gap, budget=budget, fit_budget=True)
    assert found.min_count == lowest
    assert as_dict(found) == brute_force(*database, lowest, kind, max_gap=max_gap)


def test_the_budget_is_exact():
    sequences = Sequences.of([[1, 2, 3]])
    assert len(mine(sequences, 1, budget=7)) == 7
    with pytest.raises(TooManyPatterns, match="budget of 6"):
        mine(sequences, 1, budget=6)


def test_a_blow_up_is_refused():
    with pytest.raises(TooManyPatterns):
        mine(Sequences.of([list(range(300))]), 1, "maximal", budget=100_000)


def test_a_long_run_has_one_maximal_pattern():
    assert mine(Sequences.of([[4] * 50_000]), 1, "maximal").tuples() == [(4,) * 50_000]


@pytest.mark.parametrize(
    "wrong",
    [{"min_count": 0}, {"min_count": 1.5}, {"kind": "open"}, {"max_gap": -1}, {"max_length": 0}],
)
def test_bad_arguments_are_named(wrong):
    with pytest.raises(InputError, match=str(*wrong.values())):
        mine(Sequences.of([[1]]), **{"min_count": 1, **wrong})


def test_published_counts(shared):
    folder = shared / "sequences"
    with (folder / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        owners = folder / "UEF.owners" if row["support_unit"] == "student" else None
        sequences = read_sequences(folder / f"{row['dataset']}.spmf", owners)
        found = mine(sequences, int(row["min_count"]), row["kind"])
        expected = int(row["patterns"]), int(row["sum_of_supports"])
        assert (len(found), found.support.sum()) == expected, row
