"""How far each student gets along an expected path, and where those who leave it go."""

from typing import NamedTuple

import numpy as np

from umplugin.features.routes.expected import Expected
from umplugin.features.routes.sequences import StopSequences
from umplugin.mining.sequences import Sequences
from umplugin.mining.sequences.data import Ints


class Reach(NamedTuple):
    """By student: the steps completed in each sense, and the stop taken instead of the next (or -1)."""

    strict: Ints
    weak: Ints
    eventual: Ints
    went: Ints


def reach_of(path: Expected, sequences: StopSequences) -> Reach:
    sessions = sequences.sessions_with_home if path.names_home else sequences.sessions
    students = len(sequences.students)
    first_sessions = np.searchsorted(np.asarray(sessions.owners), np.arange(students + 1))
    whole_logs = Sequences(sessions.items, sessions.offsets[first_sessions])
    weak = path.matcher.progress(sessions, students, strict=False)
    return Reach(
        path.matcher.progress(sessions, students, strict=True).steps,
        weak.steps,
        path.matcher.progress(whole_logs, students, strict=False).steps,
        weak.went,
    )
