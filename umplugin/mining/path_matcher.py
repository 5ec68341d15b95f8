"""Runs a path's automaton over sequences, in time linear in their length."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from umplugin.mining.jit import kernel
from umplugin.mining.path_language.automaton import Automaton
from umplugin.mining.path_language.tree import Atom
from umplugin.mining.sequences.data import Ints, Sequences

NOWHERE = -1


class Progress(NamedTuple):
    """For each owner: the most steps completed, and the item that came instead of the next one."""

    steps: Ints
    went: Ints  # NOWHERE if the sequence ended, or the path was completed or never begun


class Matcher:
    """`meanings` gives each atom's items, which are numbers below `alphabet`."""

    def __init__(self, automaton: Automaton, meanings: Mapping[Atom, list[int]], alphabet: int) -> None:
        self.steps = len(automaton.steps)
        number = {atom: column for column, atom in enumerate(meanings)}
        # The last column says whether any atom takes the item.
        self._takes = np.zeros((alphabet, len(number) + 1), np.bool_)
        for atom, items in meanings.items():
            self._takes[items, number[atom]] = self._takes[items, -1] = True
        moves = [(number[atom], target) for moves in automaton.moves for atom, target in moves]
        self._moves = np.array(moves, np.int64)
        self._first_move = np.cumsum([0, *map(len, automaton.moves)])
        self._done = np.array(automaton.done, np.int64)

    def progress(self, sequences: Sequences, owners: int, strict: bool) -> Progress:
        """How far each owner gets in their best sequence: by an unbroken stretch, or else with detours."""
        owner_of = np.arange(len(sequences)) if sequences.owners is None else sequences.owners
        found = Progress(np.zeros(owners, np.int64), np.full(owners, NOWHERE))
        _follow(*self._arrays(sequences), _plain(owner_of), self._done, self.steps, strict, *found)
        return found

    def satisfied(self, sequences: Sequences, strict: bool) -> np.ndarray:
        """Whether each sequence satisfies the path."""
        alone = Sequences(sequences.items, sequences.offsets)
        return self.progress(alone, len(alone), strict).steps == self.steps

    def explains(self, sequences: Sequences) -> np.ndarray:
        """Whether each sequence satisfies the path weakly, or is part of some way through it."""
        return self.satisfied(sequences, strict=False) | _lies_along(*self._arrays(sequences))

    def _arrays(self, sequences: Sequences) -> tuple[Ints, Ints, np.ndarray, Ints, Ints]:
        return _plain(sequences.items), _plain(sequences.offsets), self._takes, self._first_move, self._moves


def _plain(values: Ints) -> Ints:
    """One array type, so that each kernel is compiled once."""
    return np.require(values, np.int64, ["C", "W"])


@kernel
def _follow(
    items: Ints,
    offsets: Ints,
    takes: np.ndarray,
    first_move: Ints,
    moves: Ints,
    owners: Ints,
    done: Ints,
    steps: int,
    strict: bool,
    best: Ints,
    went: Ints,
) -> None:
    active = np.zeros(2 * len(done), np.int64)  # the start state stays first, as a match may begin anywhere
    entered = np.zeros(len(done), np.int64)  # the last event or sequence, counted from 1, to enter a state
    for sequence in range(len(owners)):
        owner, size, leading = owners[sequence], 1, False
        for at in range(offsets[sequence], offsets[sequence + 1]):
            if best[owner] == steps:
                break
            item, before, reached = items[at], size, -1
            stamp = 1 + (at if strict else sequence)
            for number in range(before if takes[item, -1] else 0):
                for move in range(first_move[active[number]], first_move[active[number] + 1]):
                    if takes[item, moves[move, 0]]:
                        target = moves[move, 1]
                        reached = max(reached, done[target])
                        active[size] = target
                        size += entered[target] != stamp
                        entered[target] = stamp
            if strict:
                for number in range(before, size):
                    active[number - before + 1] = active[number]
                size += 1 - before
            if reached > best[owner]:
                best[owner], went[owner], leading = reached, NOWHERE, True
            elif leading and reached < best[owner]:
                went[owner], leading = item, False


@kernel
def _lies_along(items: Ints, offsets: Ints, takes: np.ndarray, first_move: Ints, moves: Ints) -> np.ndarray:
    along = np.zeros(len(offsets) - 1, np.bool_)
    states = len(first_move) - 1
    reached, following = np.zeros(states, np.int64), np.zeros(states, np.int64)
    seen, taken = np.zeros(states, np.int64), np.zeros(states, np.int64)
    for sequence in range(len(along)):
        reached[0], size = 0, 1
        for at in range(offsets[sequence], offsets[sequence + 1]):
            item, number, count = items[at], 0, 0
            # Skip any number of moves, then make one that takes the item.
            while number < size and takes[item, -1]:
                for move in range(first_move[reached[number]], first_move[reached[number] + 1]):
                    target = moves[move, 1]
                    if takes[item, moves[move, 0]] and taken[target] != at + 1:
                        taken[target], following[count] = at + 1, target
                        count += 1
                    if seen[target] != at + 1:
                        seen[target], reached[size] = at + 1, target
                        size += 1
                number += 1
            size = count
            for number in range(count):
                reached[number] = following[number]
                seen[following[number]] = at + 2
        along[sequence] = size > 0
        for state in range(states):
            seen[state] = 0
    return along
