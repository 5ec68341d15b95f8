"""The commonest moves from one stop straight to the next."""

import numpy as np
import pandas as pd

from umplugin.core.table import Results
from umplugin.features.routes import STUDENT_MOVES
from umplugin.features.routes.sequences import StopSequences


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
