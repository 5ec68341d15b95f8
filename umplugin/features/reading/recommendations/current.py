"""Where the course stands now, for each student."""

import numpy as np

from umplugin.core.arrays import Mask
from umplugin.features.reading.preferences.activities import Activities
from umplugin.mining.ranking import Openings


def current_material(activities: Activities, openings: Openings, since: float | None) -> Mask:
    """By student and activity: whether it lies in the current section.

    That is this week's; else the one with most first openings `since` then; else, where the class is
    too small to follow and `since` is None, the one in which the student was last.
    """
    section = activities.sections
    offered = np.unique(section[(section >= 0) & (activities.offered_to != "none")])
    if not len(offered):
        return np.zeros(activities.shape, bool)
    begun = np.where(activities.upcoming | (activities.offered_to == "none"), 0, activities.starts)
    if begun.any():
        current = section[[begun.argmax()]]
    elif since is not None:
        found = (openings.opened & (openings.first >= since)).sum(axis=0)
        discovered = np.bincount(section + 1, found)[1:]
        current = np.array([offered[discovered[offered].argmax()]])
    else:
        current = np.where(openings.has_history, section[openings.latest.argmax(axis=1)], offered[0])
    return np.broadcast_to((current[:, None] == section) & (section >= 0), activities.shape)
