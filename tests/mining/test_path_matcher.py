from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import atoms
from umplugin.mining.path_matcher import NOWHERE, Matcher
from umplugin.mining.sequences import Sequences

ITEMS = ["a", "ab", "b", "c"]
MEANINGS = {"a": {0}, "b": {2}, "c": {3}, "a*": {0, 1}, "*b": {1, 2}, "*": {0, 1, 2, 3}}


def matcher(expression, items=ITEMS):
    tree, names = parse(expression), Names(items, items)
    return Matcher(build(tree), {atom: names.find(atom) for atom in atoms(tree)}, len(items))


def expressions(most):
    return st.recursive(
        st.sampled_from(list(MEANINGS)),
        lambda part: (
            st.tuples(st.sampled_from([";", ";", "|", "||"]), part, part)
            | st.tuples(st.sampled_from(["+", "[]"]), part)
        ),
        max_leaves=most,
    )


def written(expression):
    if isinstance(expression, str):
        return expression
    operator, *parts = expression
    texts = [written(part) for part in parts]
    return {"+": f"({texts[0]})+", "[]": f"[{texts[0]}]"}.get(operator, f"({operator.join(texts)})")


def picks(word):
    """Every way to deal a word into two hands."""
    for size in range(len(word) + 1):
        for chosen in combinations(range(len(word)), size):
            yield tuple(word[at] for at in chosen), tuple(x for at, x in enumerate(word) if at not in chosen)


def matches(expression, word):
    if isinstance(expression, str):
        return len(word) == 1 and word[0] in MEANINGS[expression]
    operator, first, *others = expression
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    if operator == "[]":
        return not word or matches(first, word)
    if operator == "+":
        repeats = (matches(first, head) and matches(expression, tail) for head, tail in cuts[1:-1])
        return matches(first, word) or any(repeats)
    if operator == "|":
        return matches(first, word) or matches(others[0], word)
    hands = cuts if operator == ";" else picks(word)
    return any(matches(first, left) and matches(others[0], right) for left, right in hands)


def satisfies(expression, word, strict):
    stretches = (word[start:stop] for start, stop in combinations(range(len(word) + 1), 2))
    parts = set(stretches if strict else (hand for hand, _ in picks(word)))
    return any(matches(expression, part) for part in parts if part)


words = st.lists(st.lists(st.integers(0, 3), max_size=6).map(tuple), min_size=1, max_size=6)


@settings(max_examples=600)
@given(expressions(7), words, st.booleans())
def test_agrees_with_brute_force(expression, sequences, strict):
    found = matcher(written(expression)).satisfied(Sequences.of(sequences), strict)
    assert found.tolist() == [satisfies(expression, word, strict) for word in sequences]


@settings(max_examples=150)
@given(st.lists(expressions(3), min_size=1, max_size=3), words, st.booleans())
def test_progress_is_the_longest_beginning_satisfied(parts, sequences, strict):
    # Wrapped in a choice, each part is one step of the funnel.
    required = [("|", part, "c") for part in parts if not matches(part, ())] or ["a"]
    beginnings = [required[0]]
    for part in required[1:]:
        beginnings.append((";", beginnings[-1], part))
    expected = sum(any(satisfies(beginning, word, strict) for word in sequences) for beginning in beginnings)
    found = matcher(written(beginnings[-1])).progress(
        Sequences.of(sequences, [0] * len(sequences)), 1, strict
    )
    assert found.steps.tolist() == [expected]


@given(expressions(3), st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=2).map(tuple), max_size=4))
def test_explains_what_satisfies_it_or_is_part_of_it(expression, sequences):
    path = matcher(written(expression))
    # Without a +, these are all the ways through three atoms.
    ways = [w for size in range(1, 5) for w in product(range(4), repeat=size) if matches(expression, w)]
    along = {hand for way in ways for hand, _ in picks(way)}
    for word, found in zip(sequences, path.explains(Sequences.of(sequences)), strict=True):
        if word in along or satisfies(expression, word, strict=False):
            assert found
        elif "+" not in written(expression):
            assert not found


@pytest.mark.parametrize(
    ("session", "strict", "weak"),
    [
        ("DBQuery1 DBQuery1 Check1 DBQuery2 DBQuery2 Check2", True, True),
        ("Home DBQuery1 DBQuery2 Home", True, True),
        ("DBQuery1 Home DBQuery2", False, True),
        ("DBQuery1 Check1 Check1 DBQuery2", False, True),
        ("DBQuery2 DBQuery1 Check1 Check2", False, False),
        ("", False, False),
    ],
)
def test_the_papers_example(session, strict, weak):
    pages = ["DBQuery1", "Check1", "DBQuery2", "Check2", "Home"]
    path = matcher("DBQuery1 + ; [Check1] ; DBQuery2 + ; [Check2]", pages)
    sequences = Sequences.of([[pages.index(page) for page in session.split()]])
    assert (path.satisfied(sequences, True)[0], path.satisfied(sequences, False)[0]) == (strict, weak)


def test_where_each_owner_went_instead():
    sessions = [[0, 2, 1, 0], [0, 1], [0], [3], [0, 2, 3, 1], [0, 3], [0, 2]]
    found = matcher("a ; b ; c").progress(Sequences.of(sessions, [0, 1, 2, 3, 4, 5, 5]), 7, strict=False)
    assert found.steps.tolist() == [2, 1, 1, 0, 3, 2, 0]
    assert found.went.tolist() == [1, 1, *[NOWHERE] * 5]


def test_an_expression_that_ruins_backtracking_is_no_trouble():
    assert not matcher("((a+)+ || (a | a*)+)+ ; c").satisfied(Sequences.of([[0] * 200_000]), True)[0]
