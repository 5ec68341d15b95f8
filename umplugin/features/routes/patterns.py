"""Sequential patterns (Donnellan and Pahl), surprising routes, transitions, material and stages."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Results, Table
from umplugin.features.routes import PATTERN_LIMITS, PATTERNS, ROUTE_STUDENTS, ROUTES, STUDENT_MOVES
from umplugin.features.routes.material import material_tables
from umplugin.features.routes.sequences import StopSequences, sequences_of
from umplugin.features.routes.stages import stage_tables
from umplugin.features.routes.surprises import surprising_pairs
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
    sequences = inputs.once(sequences_of)
    return {
        **_mined_tables(inputs, sequences),
        **transition_tables(sequences),
        **material_tables(inputs),
        **stage_tables(inputs),
    }


def _mined_tables(inputs: Inputs, sequences: StopSequences) -> Results:
    tables = (PATTERNS, PATTERN_LIMITS, ROUTES, ROUTE_STUDENTS)
    try:
        patterns = sequences.mined.maximal
    except Unavailable as missing:
        return dict.fromkeys(tables, missing.reason)
    least = patterns.min_count
    limits = [(least, least / len(sequences.students), sequences.mined.max_length, len(patterns))]
    # Kinds of action have no order to go against.
    allowed, reasons = surprising_pairs(inputs, sequences) if sequences.stops.are_items else (None, {})
    chosen = varied_routes(sequences, allowed)
    routes, takers = route_tables(sequences, chosen)
    frames = (
        sequences.pattern_table(),
        pd.DataFrame(limits, columns=PATTERN_LIMITS.columns),
        routes.assign(reason=list(map(reasons.get, chosen))),
        takers,
    )
    found: dict[Table, pd.DataFrame | Phrase] = dict(zip(tables, frames, strict=True))
    if not inputs.events.has_clock:
        unordered = phrase("This log has no times within a visit, so the order of its steps is not known.")
        return found | {ROUTES: unordered, ROUTE_STUDENTS: unordered}
    return found
