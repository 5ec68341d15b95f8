"""Every step within a visit, with nothing left out."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.features.routes.stops import stops_of


def every_move(inputs: Inputs) -> pd.DataFrame:
    """Repeats and the course page too.

    `probability` is of the target, given the source and that the visit goes on.
    """
    events, stops = inputs.events, stops_of(inputs)
    stop = events.item if stops.are_items else events.action
    stop, session = stop[stop >= 0].astype(np.int64), events.session[stop >= 0]
    moves, count = np.unique(
        (stop[:-1] * len(stops.ids) + stop[1:])[np.diff(session) == 0], return_counts=True
    )
    (source, target), labels = np.divmod(moves, len(stops.ids)), np.array(stops.labels, object)
    probability = count / np.bincount(source, count)[source]
    return pd.DataFrame(
        {"source": labels[source], "target": labels[target], "count": count, "probability": probability}
    )
