"""The students' sessions as sequences of stops, and what is mined from them."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
import pandas as pd

from umplugin.analysis.events import StudentEvents
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.phrases import Unavailable
from umplugin.features.routes.settings import PatternSettings
from umplugin.features.routes.stops import Stops, stops_of
from umplugin.mining.sequences import Patterns, Sequences, TooManyPatterns, mine


@dataclass(frozen=True)
class Mined:
    maximal: Patterns
    # Those that fit the budget, for choosing routes from.
    frequent: Patterns
    max_length: int


@dataclass(frozen=True, eq=False)
class StopSequences:
    stops: Stops
    students: pd.Index
    events: StudentEvents
    settings: PatternSettings

    @cached_property
    def sessions(self) -> Sequences:
        """Without the course page, and with repeats collapsed. Owners are students, in order."""
        return self._sequences(~self.stops.is_home)

    @cached_property
    def sessions_with_home(self) -> Sequences:
        return self._sequences(np.ones_like(self.stops.is_home))

    @cached_property
    def moves(self) -> tuple[Ints, Ints]:
        """For each step from one stop straight to the next: its student, and source * stops + target."""
        items, offsets = self.sessions.items, self.sessions.offsets
        inside = np.ones(len(items), np.bool_)
        inside[offsets[1:] - 1] = False
        at = np.flatnonzero(inside)
        student = np.repeat(np.asarray(self.sessions.owners), np.diff(offsets) - 1)
        return student, items[at] * len(self.stops.ids) + items[at + 1]

    @cached_property
    def move_counts(self) -> tuple[Ints, Ints]:
        """The distinct moves in ascending order, and how often each was made."""
        return np.unique(self.moves[1], return_counts=True)

    @cached_property
    def mined(self) -> Mined:
        settings, length = self.settings, self.settings.max_length
        share = settings.min_support
        least = max(1, ceil(round(share * len(self.students), 9))) if share else settings.min_students
        while True:
            frequent = mine(self.sessions, least, max_length=length, budget=settings.budget, fit_budget=True)
            # One long route that everybody takes has too many parts at any support.
            if frequent.min_count == least or np.diff(frequent.offsets).max(initial=0) > 1 or length == 2:
                break
            length = max(2, length * 2 // 3)
        least, length = (least, settings.max_length) if share else (frequent.min_count, length)
        try:
            budget = max(settings.budget, settings.mine_budget)
            maximal = mine(self.sessions, least, "maximal", max_length=length, budget=budget)
        except TooManyPatterns:
            raise Unavailable(
                "There are too many patterns at the set support. Raise or unset patterns.min_support."
            ) from None
        return Mined(maximal, frequent, length)

    def pattern_table(self, wanted: np.ndarray | None = None) -> pd.DataFrame:
        """The maximal patterns, or the wanted ones, commonest first."""
        patterns = self.mined.maximal
        lengths, stops = np.diff(patterns.offsets), patterns.tuples()
        order = np.lexsort((-lengths, -patterns.support))
        order = order if wanted is None else order[wanted[order]]
        return pd.DataFrame(
            {
                "pattern": [self.stops.spell(stops[number]) for number in order.tolist()],
                "students": patterns.support[order],
                "support": patterns.support[order] / len(self.students),
                "length": lengths[order],
            }
        )

    def _sequences(self, wanted: np.ndarray) -> Sequences:
        events = self.events
        stop = events.item if self.stops.are_items else events.action
        at = np.flatnonzero(np.append(wanted, False)[stop])
        # Opening a chapter also logs its book.
        at = at[~self._before(at, stop[at[:-1]] == self.stops.parent[stop[at[1:]]])]
        at = at[~self._before(at, stop[at[:-1]] == stop[at[1:]])]
        starts = np.flatnonzero(np.diff(events.session[at], prepend=-1))
        return Sequences(stop[at].astype(np.int64), np.append(starts, len(at)), events.student[at[starts]])

    def _before(self, at: Ints, test: np.ndarray) -> np.ndarray:
        """Whether each event and the next one pass the test and share a session."""
        return np.append(test & (np.diff(self.events.session[at]) == 0), False)[: len(at)]


def sequences_of(inputs: Inputs) -> StopSequences:
    """Unavailable without visits."""
    return StopSequences(stops_of(inputs), inputs.course.students, inputs.events, inputs.settings.patterns)
