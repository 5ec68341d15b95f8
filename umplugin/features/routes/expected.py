"""The paths that students are expected to take: those given, or else each section's own order."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Mask
from umplugin.core.course import cells
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.routes import PATH_ENTRY
from umplugin.features.routes.sequences import StopSequences
from umplugin.features.routes.stops import Stops
from umplugin.features.routes.timing import Timing
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.parser import MAX_NAMES, parse
from umplugin.mining.path_language.tree import JOINS, Atom, Group, Node, atoms, quote, written
from umplugin.mining.path_matcher import Matcher

Origin = Literal["settings", "typed", "section"]
_WORDS = {
    ";": N_("%(one)s, then %(other)s"),
    "|": N_("%(one)s or %(other)s"),
    "||": N_("%(one)s and %(other)s"),
    "+": N_("%(one)s (once or more)"),
    "[]": N_("%(one)s (optional)"),
}


@dataclass(frozen=True)
class Expected:
    name: str
    origin: Origin
    expression: str
    # Each step of the funnel, as a teacher reads it.
    steps: list[Phrase | str]
    # Whether students can be expected to have done each by now.
    due: list[bool]
    matcher: Matcher
    # Names that fit nothing in this course; they never match.
    problems: list[Phrase]
    fits_course: bool
    names_home: bool


def expected_paths(inputs: Inputs, sequences: StopSequences) -> list[Expected]:
    stops = sequences.stops
    names = Names(stops.ids, stops.names)
    given: dict[str, tuple[Origin, str]] = {
        name: ("settings", text) for name, text in inputs.settings.paths.items()
    }
    given |= {entry.key: ("typed", entry.value) for entry in inputs.typed(PATH_ENTRY)}
    due = inputs.once(Timing).due if stops.are_items else np.ones(len(stops.ids), bool)
    paths = [
        _expect(name, origin, text, parse(text), names, stops, due) for name, (origin, text) in given.items()
    ]
    # The settings hold for the whole site, so their paths may all be about other courses.
    if not stops.are_items or any(path.fits_course for path in paths):
        return paths
    taken = set(given)
    for name, tree in _section_orders(inputs, sequences):
        while name in taken:
            name += "′"
        taken.add(name)
        paths.append(
            _expect(name, "section", written(tree, lambda atom: quote(atom.text)), tree, names, stops, due)
        )
    return paths


def _expect(
    name: str, origin: Origin, expression: str, tree: Node, names: Names, stops: Stops, due: Mask
) -> Expected:
    named = {atom: names.find(atom) for atom in atoms(tree)}
    # A book stands for its chapters, however many are read.
    books = set(stops.parent.tolist())
    chapters = {
        atom: np.flatnonzero(np.isin(stops.parent, found)).tolist()
        for atom, found in named.items()
        if not books.isdisjoint(found)
    }
    automaton = build(tree, lasting={atom for atom in chapters if len(atom.pieces) == 1})
    meanings = {atom: found + chapters.get(atom, []) for atom, found in named.items()}

    def label(atom: Atom) -> str:
        return (
            stops.labels[named[atom][0]]
            if len(named[atom]) == len(atom.pieces) == 1
            else "…".join(atom.pieces)
        )

    def is_due(node: Node) -> bool:
        if isinstance(node, Atom):
            return bool(due[named[node]].any())
        return node.operator == "[]" or (any if node.operator == "|" else all)(map(is_due, node.parts))

    unknown = {atom.text: atom for atom, found in named.items() if not found}
    return Expected(
        name,
        origin,
        expression,
        [_in_words(step, label) for step in automaton.steps],
        list(map(is_due, automaton.steps)),
        Matcher(automaton, meanings, len(stops.ids)),
        [names.complaint(atom) for atom in unknown.values()],
        fits_course=any(named.values()),
        names_home=any(found and stops.is_home[found].all() for found in named.values()),
    )


def _in_words(node: Node, label: Callable[[Atom], str]) -> Phrase | str:
    if isinstance(node, Atom):
        return label(node)
    first, *rest = (_in_words(part, label) for part in node.parts)
    for other in rest:
        first = phrase(_WORDS[node.operator], one=first, other=other)
    return first if node.operator in JOINS else phrase(_WORDS[node.operator], one=first)


def _section_orders(inputs: Inputs, sequences: StopSequences) -> list[tuple[str, Node]]:
    """Each section's listed activities that students have opened; restricted ones are optional."""
    course, stops = inputs.course, sequences.stops
    used = np.flatnonzero(np.bincount(sequences.sessions.items, minlength=len(stops.ids)))
    opened = {*used.tolist(), *stops.parent[used].tolist()}
    columns = (course.items[column].tolist() for column in ("section", "listed", "open_to"))
    parts: dict[str, list[Node]] = defaultdict(list)
    for stop, (section, listed, open_to) in enumerate(zip(*columns, strict=True)):
        if stop in opened and listed and open_to != "none" and stops.parent[stop] < 0:
            atom = Atom((stops.ids[stop],))
            parts[section].append(atom if open_to == "all" else Group("[]", (atom,)))
    sections = cells(course.sections, "section", "name")
    # Half the names, since a run of optional ones costs its square in moves.
    return [
        (name or section, Group(";", tuple(parts[section][: MAX_NAMES // 2])))
        for section, name in sections
        if sum(isinstance(part, Atom) for part in parts[section]) > 1
    ]
