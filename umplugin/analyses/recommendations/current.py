"""Where the course stands now, for each student."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.preferences.activities import Activities
from umplugin.mining.ranking import Openings


def current_material(activities: Activities, openings: Openings, since: float | None) -> NDArray[np.bool_]:
    """By student and activity: whether it lies in the current section.

    That is this week's; else the one in which the class has opened most for the first time `since` then;
    else, where the class is too small to follow (None), the one in which the student was last.
    """
    course, section = activities.course, _top_sections(activities)
    offered = np.unique(section[(section >= 0) & (activities.offered_to != "none")])
    if not len(offered):
        return np.zeros(activities.shape, bool)
    now = max(course.events["time"].to_numpy().max(initial=0), course.start)
    starts = course.sections["start"].to_numpy()
    begun = offered[(starts[offered] > 0) & (starts[offered] <= now)]
    if len(begun):
        current = np.array([begun[starts[begun].argmax()]])
    elif since is not None:
        discovered = np.bincount(section + 1, (openings.opened & (openings.first >= since)).sum(axis=0))[1:]
        current = np.array([offered[discovered[offered].argmax()]])
    else:
        current = np.where(
            np.isfinite(openings.last_seen), section[openings.latest.argmax(axis=1)], offered[0]
        )
    return np.broadcast_to((current[:, None] == section) & (section >= 0), activities.shape)


def _top_sections(activities: Activities) -> NDArray[np.intp]:
    """Each activity's row in the course's sections, or -1. A subsection counts as the section that holds it."""
    sections = activities.course.sections
    ids = pd.Index(sections["section"])
    parent = ids.get_indexer(sections["parent"])
    top = np.append(np.where(parent >= 0, parent, np.arange(len(ids))), -1)
    return top[ids.get_indexer(activities.frame["section"])]
