"""The commonest moves from one stop straight to the next."""

import numpy as np
import pandas as pd

from umplugin.analyses.routes.trails import Trails
from umplugin.mining.sequences import Sequences
from umplugin.tables import Results
from umplugin.tables.routes import STUDENT_TRANSITIONS, TRANSITIONS


def transition_tables(trails: Trails) -> Results:
    student, move = trails.moves
    distinct, counts = trails.move_counts
    commonest = np.argsort(-counts, kind="stable")[: trails.settings.stored_transitions]
    sources, targets = np.divmod(distinct[commonest], len(trails.stops.ids))
    rank = pd.Index(distinct[commonest]).get_indexer(pd.Index(move))
    made = np.zeros((len(trails.students), len(commonest)), np.int64)
    np.add.at(made, (student[rank >= 0], rank[rank >= 0]), 1)
    makers, ranks = np.nonzero(made)
    offsets = np.searchsorted(makers, np.arange(len(trails.students) + 1))
    lists = {"sources": sources[ranks], "targets": targets[ranks], "counts": made[makers, ranks]}
    labels = trails.stops.labels
    return {
        TRANSITIONS: pd.DataFrame(
            {
                "source": [labels[stop] for stop in sources],
                "target": [labels[stop] for stop in targets],
                "count": counts[commonest],
                "students": np.count_nonzero(made, axis=0),
            }
        ),
        STUDENT_TRANSITIONS: pd.DataFrame(
            {"user": trails.students}
            | {column: Sequences(values, offsets).tuples() for column, values in lists.items()}
        ),
    }
