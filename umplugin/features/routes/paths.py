"""Compares what students do with the paths that they were expected to take (Donnellan and Pahl)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.phrases import Unavailable, phrase
from umplugin.core.table import Results
from umplugin.features import routes
from umplugin.features.routes.expected import Expected, expected_paths
from umplugin.features.routes.sequences import StopSequences, sequences_of
from umplugin.features.routes.variety import route_tables, varied_routes
from umplugin.mining.sequences import Patterns, Sequences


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


_PATH_TABLES = (routes.PATHS, routes.PATH_STEPS, routes.PATH_STUDENTS)
_STRAY_TABLES = (routes.UNEXPLAINED, routes.STRAY_ROUTES, routes.STRAY_ROUTE_STUDENTS)


def analyse(inputs: Inputs) -> Results:
    sequences = inputs.once(sequences_of)
    paths = expected_paths(inputs, sequences)
    try:
        patterns, stray = sequences.mined.maximal, _stray_tables(sequences, paths)
    except Unavailable as missing:
        patterns, stray = None, dict.fromkeys(_STRAY_TABLES, missing.reason)
    return {**_path_tables(sequences, paths, patterns), **stray}


def _path_tables(sequences: StopSequences, paths: list[Expected], patterns: Patterns | None) -> Results:
    labels, users = [*sequences.stops.labels, ""], sequences.students.tolist()
    summary, steps, students = [], [], []
    for path in paths:
        reach = reach_of(path, sequences)
        summary.append(_summary(path, reach, patterns))
        steps.append((path.name, path.origin, path.expression, path.steps, path.problems, path.due))
        students += [
            (user, path.name, len(path.steps), *done, labels[went])
            for user, (*done, went) in zip(users, np.transpose(reach).tolist(), strict=True)
        ]
    return {
        table: pd.DataFrame(rows, columns=table.columns)
        for table, rows in zip(_PATH_TABLES, (summary, steps, students), strict=True)
    }


def _summary(path: Expected, reach: Reach, patterns: Patterns | None) -> tuple[object, ...]:
    strict, weak, eventual = (np.count_nonzero(steps == len(path.steps)) for steps in reach[:3])
    shares = [path.matcher.satisfied(patterns, way).mean() if patterns else np.nan for way in (False, True)]
    return path.name, strict, weak, *shares, eventual, path.origin, path.expression, path.problems or ""


def _stray_tables(sequences: StopSequences, paths: list[Expected]) -> Results:
    if not any(path.fits_course for path in paths):
        return dict.fromkeys(_STRAY_TABLES, phrase("No expected path is set for this course."))
    maximal, frequent = (
        ~np.any([path.matcher.explains(patterns) for path in paths], axis=0)
        for patterns in (sequences.mined.maximal, sequences.mined.frequent)
    )
    frames = sequences.pattern_table(maximal), *route_tables(sequences, varied_routes(sequences, frequent))
    return dict(zip(_STRAY_TABLES, frames, strict=True))
