"""What each student might open next."""

from contextlib import suppress

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Mask
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features.reading import RECOMMENDATIONS
from umplugin.features.reading.recommendations.scores import Scores
from umplugin.features.work.boxes import Boxes
from umplugin.features.work.parallel import tasks_of
from umplugin.mining.neighbours import top_columns


def analyse(inputs: Inputs) -> Results:
    scores = Scores(inputs)
    offered = _offered(scores)
    offered[:, scores.activities.frame["kind"].isin(inputs.settings.recommendations.never)] = False
    score = np.where(offered & ~_met(scores, inputs), scores.matrix(offered.sum(axis=0)), -np.inf)
    best = top_columns(score, inputs.settings.recommendations.count, -np.inf)
    student, place = np.nonzero(best >= 0)
    activity = best[student, place]
    chosen = scores.activities.frame.take(activity)
    columns = {
        "user": inputs.course.students[student],
        "rank": place + 1,
        "reason": scores.reasons(student, activity),
        **{name: chosen[name].array for name in ("item", "name", "url")},
    }
    return {RECOMMENDATIONS: pd.DataFrame(columns, columns=RECOMMENDATIONS.columns)}


def _offered(scores: Scores) -> Mask:
    activities = scores.activities
    # An item that is known only from a log, and that no student has reached, may well be hidden.
    published = (activities.frame["section"] != "").to_numpy() | scores.openings.opened.any(axis=0)
    offered = np.tile(published & (activities.offered_to == "all"), (activities.shape[0], 1))
    offered[activities.admitted()] = True
    shut = activities.course.shut
    offered[activities.pairs(shut)] = False
    offered[:, activities.ids.isin(shut["item"][shut["user"] == ""])] = False
    return offered


def _met(scores: Scores, inputs: Inputs) -> Mask:
    """Posts and submissions outlive the log, and show just as well that a student knows an activity.

    Whoever has done a task needs none of its other boxes.
    """
    activities, met = scores.activities, scores.openings.opened.copy()
    met[activities.pairs(activities.course.posts, "forum")] = True
    met[activities.pairs(activities.course.submissions)] = True
    with suppress(Unavailable):
        boxes = inputs.once(Boxes)
        for task in (own for own in inputs.once(tasks_of) if own[1:]):
            done = boxes.handed_in[:, task].any(axis=1)
            met[np.ix_(done, activities.ids.isin([boxes.items[box] for box in task]))] = True
    return met
