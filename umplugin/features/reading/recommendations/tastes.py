"""What the tables of preferences say about pages that a student has yet to open."""

import numpy as np
from numpy.typing import NDArray

from umplugin.analysis.inputs import Inputs
from umplugin.core.course import cells
from umplugin.features.reading import EXPERTISE, LEVELS, MATERIAL, PREFERENCES, TOPICS
from umplugin.features.reading.preferences.activities import Activities
from umplugin.features.reading.preferences.verdicts import is_informed
from umplugin.mining.neighbours import Matrix, Rows, nearest, pearson, predict


def predicted_preferences(inputs: Inputs, activities: Activities, pool: Rows) -> Matrix:
    """By student and activity. NaN for a page that too few students have shown an opinion of."""
    settings, preferences = inputs.settings.recommendations, inputs.table(PREFERENCES)
    predicted = np.full(activities.shape, np.nan, np.float32)
    if preferences is None:
        return predicted
    known, informed = predicted.copy(), preferences[is_informed(preferences)]
    known[informed["user"].array.codes, informed["item"].array.codes] = informed["preference"]
    pages = np.flatnonzero(np.isfinite(known).sum(axis=0) >= inputs.settings.pages.min_class)
    known = known[:, pages]
    neighbours = nearest(pearson(known, pool, settings.min_common), len(known), pool, settings.neighbours)
    predicted[:, pages] = predict(known, neighbours)
    return predicted


def level_fit(inputs: Inputs, activities: Activities) -> NDArray[np.int8]:
    """1 where a page is at the student's level in its narrowest topic, -1 at another level, 0 if unknown.

    Someone who has tried only one level has shown no choice, and should not be kept there.
    """
    fit = np.zeros(activities.shape, np.int8)
    expertise, topics, material = map(inputs.table, (EXPERTISE, TOPICS, MATERIAL))
    if expertise is None or topics is None or material is None:
        return fit
    levelled = material[material["level"] != ""]
    number = dict(zip(levelled["item"].tolist(), activities.numbers(levelled["item"]).tolist(), strict=True))
    level_of = dict(zip(number.values(), levelled["level"].tolist(), strict=True))
    chosen = expertise[np.isfinite(expertise[list(LEVELS)].to_numpy()).sum(axis=1) > 1]
    student, own_level = chosen["user"].array.codes, chosen["level"].to_numpy(str)
    rows_of = chosen.groupby("topic").indices
    for topic, items in sorted(cells(topics, "topic", "items"), key=lambda row: -len(row[1])):
        if topic in rows_of:
            rows, pages = rows_of[topic], [number[item] for item in items if item in number]
            same = own_level[rows, None] == [level_of[page] for page in pages]
            fit[np.ix_(student[rows], pages)] = np.where(same, 1, -1)
    return fit
