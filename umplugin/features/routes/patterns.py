"""Sequential patterns (Donnellan and Pahl), the routes that a teacher sees, transitions and material."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features.routes import PATTERN_LIMITS, PATTERNS, ROUTE_STUDENTS, ROUTES, STUDENT_MOVES
from umplugin.features.routes.material import material_tables
from umplugin.features.routes.sequences import StopSequences, sequences_of
from umplugin.features.routes.variety import route_tables, varied_routes


def transition_tables(sequences: StopSequences) -> Results:
    student, move = sequences.moves
    distinct, counts = sequences.move_counts
    commonest = np.argsort(-counts, kind="stable")[: sequences.settings.stored_transitions]
    sources, targets = np.divmod(distinct[commonest], len(sequences.stops.ids))
    rank = pd.Index(distinct[commonest]).get_indexer(pd.Index(move))
    made = np.zeros((len(sequences.students), len(commonest)), np.int64)
    np.add.at(made, (student[rank >= 0], rank[rank >= 0]), 1)
    makers, ranks = np.nonzero(made)
    user = pd.Categorical.from_codes(makers, sequences.students)
    return {
        STUDENT_MOVES: pd.DataFrame(
            {"user": user, "source": sources[ranks], "target": targets[ranks], "times": made[makers, ranks]}
        )
    }


def analyse(inputs: Inputs) -> Results:
    sequences = sequences_of(inputs)
    return {**_mined_tables(sequences), **transition_tables(sequences), **material_tables(inputs)}


def _mined_tables(sequences: StopSequences) -> Results:
    tables = (PATTERNS, PATTERN_LIMITS, ROUTES, ROUTE_STUDENTS)
    try:
        patterns = sequences.mined.maximal
    except Unavailable as missing:
        return dict.fromkeys(tables, missing.reason)
    least = patterns.min_count
    limits = [(least, least / len(sequences.students), sequences.mined.max_length, len(patterns))]
    frames = (
        sequences.pattern_table(),
        pd.DataFrame(limits, columns=PATTERN_LIMITS.columns),
        *route_tables(sequences, varied_routes(sequences)),
    )
    return dict(zip(tables, frames, strict=True))
