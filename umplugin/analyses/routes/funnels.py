"""How far each student gets along an expected path, and where those who leave it go."""

from typing import Any, NamedTuple

import numpy as np

from umplugin.analyses.routes.expected import Expected
from umplugin.analyses.routes.trails import Trails
from umplugin.mining.sequences import Sequences
from umplugin.mining.sequences.data import Ints


class Reach(NamedTuple):
    """By student: the steps completed in each sense, and the stop taken instead of the next (or -1)."""

    strict: Ints
    weak: Ints
    eventual: Ints
    went: Ints


def reach_of(path: Expected, trails: Trails) -> Reach:
    sessions = trails.sessions_with_home if path.names_home else trails.sessions
    students = len(trails.students)
    first_sessions = np.searchsorted(np.asarray(sessions.owners), np.arange(students + 1))
    whole_logs = Sequences(sessions.items, sessions.offsets[first_sessions])
    weak = path.matcher.progress(sessions, students, strict=False)
    return Reach(
        path.matcher.progress(sessions, students, strict=True).steps,
        weak.steps,
        path.matcher.progress(whole_logs, students, strict=False).steps,
        weak.went,
    )


def funnel_rows(path: Expected, reach: Reach, labels: list[str]) -> list[tuple[Any, ...]]:
    """Rows of the `funnels` table. `labels` ends with the text for going nowhere."""
    rows = []
    for before, activity in enumerate(path.steps):
        completing = [
            np.count_nonzero(steps > before) for steps in (reach.strict, reach.weak, reach.eventual)
        ]
        went = reach.went[reach.weak == before] if before else reach.went[:0]
        commonest = np.bincount(went + 1, minlength=1).argmax() - 1
        rows.append((path.name, before + 1, activity, *completing, len(went), labels[commonest]))
    return rows
