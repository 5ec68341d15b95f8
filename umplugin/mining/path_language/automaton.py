"""Turns a path into a position automaton (Glushkov); `||` is the product of its sides."""

from collections.abc import Container
from dataclasses import dataclass
from functools import reduce

from umplugin.core.phrases import phrase
from umplugin.mining.path_language.tree import Atom, Node, PathError, steps

# An event costs at most one look at each move. Ten activities in any order take 5,120.
MAX_MOVES = 10_000

Move = tuple[Atom, int]  # on this atom, go to this state


@dataclass
class _Machine:
    """State 0 is the start, and no move leads to it."""

    moves: list[list[Move]]
    finals: set[int]


@dataclass(frozen=True)
class Automaton:
    """The moves out of each state, and how many of the path's steps are complete in it."""

    moves: list[list[Move]]
    done: list[int]
    steps: list[Node]


def build(tree: Node, lasting: Container[Atom] = ()) -> Automaton:
    """Atoms in `lasting` may take several events in a row, as if they had a +."""
    whole, done, parts = _Machine([[]], {0}), [0], steps(tree)
    for number, step in enumerate(parts):
        machine = _machine(step, lasting)
        done += [number + (state in machine.finals) for state in range(1, len(machine.moves))]
        whole = _then(whole, machine)
    return Automaton(whole.moves, done, parts)


def _machine(node: Node, lasting: Container[Atom]) -> _Machine:
    if isinstance(node, Atom):
        return _Machine([[(node, 1)], [(node, 1)] if node in lasting else []], {1})
    join = {";": _then, "|": _either, "||": _both}.get(node.operator, _then)
    machine = reduce(join, (_machine(part, lasting) for part in node.parts))
    if node.operator == "[]":
        machine.finals.add(0)
    elif node.operator == "+":
        _link(machine, machine.finals - {0}, machine.moves[0])
    return machine


def _then(first: _Machine, second: _Machine) -> _Machine:
    openings, finals = _append(first, second)
    _link(first, first.finals, openings)
    first.finals = finals | first.finals if 0 in second.finals else finals
    return first


def _either(first: _Machine, second: _Machine) -> _Machine:
    openings, finals = _append(first, second)
    _link(first, {0}, openings)
    first.finals |= finals | (second.finals & {0})
    return first


def _both(first: _Machine, second: _Machine) -> _Machine:
    width = len(second.moves)
    _check_size(_size(first) * width + _size(second) * len(first.moves))
    moves = [
        [(atom, target * width + right) for atom, target in left_moves]
        + [(atom, left * width + target) for atom, target in right_moves]
        for left, left_moves in enumerate(first.moves)
        for right, right_moves in enumerate(second.moves)
    ]
    return _Machine(moves, {left * width + right for left in first.finals for right in second.finals})


def _append(first: _Machine, second: _Machine) -> tuple[list[Move], set[int]]:
    """Add the second's states after its start to the first; return its opening moves and final states."""
    shift = len(first.moves) - 1
    openings, *rest = ([(atom, target + shift) for atom, target in moves] for moves in second.moves)
    first.moves += rest
    return openings, {state + shift for state in second.finals if state}


def _link(machine: _Machine, states: set[int], moves: list[Move]) -> None:
    size = _size(machine)
    for state in states:
        present = set(machine.moves[state])
        added = [move for move in moves if move not in present]
        machine.moves[state] = machine.moves[state] + added
        size += sum(target != state for _, target in added)
        _check_size(size)


def _size(machine: _Machine) -> int:
    """Loops are left out, so that `lasting` cannot push a path over the limit. They at most double it."""
    return sum(target != state for state, moves in enumerate(machine.moves) for _, target in moves)


def _check_size(moves: int) -> None:
    if moves > MAX_MOVES:
        raise PathError(
            phrase("The path allows too many orders. Join at most ten activities with ||, or split it up.")
        )
