import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umplugin.core.errors import InputError
from umplugin.core.phrases import say
from umplugin.features.routes.settings import valid_paths
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import Atom, PathError, atoms, quote, steps


def shape(node):
    return node.text if isinstance(node, Atom) else (node.operator, *map(shape, node.parts))


def test_precedence():
    assert shape(parse("a;b+ || c | [d]")) == ("|", ("||", (";", "a", ("+", "b")), "c"), ("[]", "d"))


@pytest.mark.parametrize(
    "typed", ['"Week 1"', "'Week 1'", "“Week 1”", "„Week 1“", "« Week 1 »", '\n"Week 1"\r\n']
)
def test_quotation_marks_as_people_type_them(typed):
    assert shape(parse(typed)) == "Week 1"


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_name_can_be_quoted(name):
    assert parse(quote(name)).pieces == (name,)


@settings(max_examples=300)
@given(st.text(st.sampled_from("ab *;|+()[]\"'\\"), max_size=12))
def test_any_text_is_a_path_or_a_placed_mistake(text):
    try:
        assert build(parse(text)).steps
    except PathError as error:
        assert 0 <= error.start <= error.stop <= len(text) if text.strip() else error.start is None


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("a ; ; b", 4, "name is missing"),
        ("a ;", 3, "name is missing"),
        ("Week 1", 5, "quotation marks round a name"),
        ('a ; "Week 1', 4, "never closed"),
        ("a ; (b | c", 4, "never closed"),
        ("[a)", 2, "closes nothing"),
        ('a ; ""', 4, "empty"),
    ],
)
def test_a_mistake_is_pointed_at(text, start, cause):
    with pytest.raises(PathError, match=f"character {start + 1}: .*{cause}"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" * 10_001, "10000 characters"),
        (";".join("a" * 201), "200 names"),
        ("(" * 4000 + "a" + ")" * 4000, "30 deep"),
        ("||".join("a" * 11), "too many orders"),
        ("||".join("a" * 200), "too many orders"),
    ],
    ids=lambda value: value[:15],
)
def test_size_limits(text, cause):
    with pytest.raises(InputError, match=f"path big .*{cause}"):
        valid_paths({"big": text})


def test_the_stated_sizes_are_allowed():
    assert len(build(parse(";".join("a" * 200))).steps) == 200
    assert len(build(parse("||".join("a" * 10))).moves) == 2**10
    assert len(build(parse("([" * 15 + "a" + "]+)" * 15)).moves) == 2


def test_optional_parts_join_a_required_step():
    found = [
        [atom.text for atom in atoms(step)] for step in steps(parse("([a]; b; (c|d; e); ([f]; g); [h])+"))
    ]
    assert found == [["a", "b"], ["c", "d", "e"], ["f", "g", "h"]]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("7", [0]),
        ('"café  QUIZ"', [0, 3]),
        ("Cafe\u0301*", [0, 3]),
        ("*z", [0, 3]),
        ("C*a*a*z", []),
        ("8*", [1, 2]),
        (r'"a\*b"', [2]),
        ("quiz", []),
    ],
)
def test_what_an_atom_means(typed, meant):
    assert Names(["7", "8", "8:1", "9"], ["Café quiz", "7", "a*b", "café quiz "]).find(parse(typed)) == meant


def test_a_misspelt_name_gets_a_suggestion():
    assert "Did you mean “Syllabus”" in say(Names(["1"], ["Syllabus"]).complaint(parse("sylabus")))
