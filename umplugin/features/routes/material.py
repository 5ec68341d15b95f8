"""The material that the class has reached, and who has opened it."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints, Mask
from umplugin.core.table import Results
from umplugin.features.routes import MATERIAL_ITEMS, STUDENT_ITEMS
from umplugin.features.routes.stops import item_stops


def material_tables(inputs: Inputs) -> Results:
    course, events = inputs.course, inputs.events
    stops, items = item_stops(course), course.items
    opened = np.zeros((len(course.students), len(items) + 1), np.bool_)  # the last column is "no item"
    opened[events.student, events.item] = True
    for chapter in np.flatnonzero(stops.parent >= 0):
        opened[:, stops.parent[chapter]] |= opened[:, chapter]
    opened = opened[:, :-1]
    barred = course.barred & ~opened
    kinds = {"", *inputs.settings.patterns.material_kinds}
    offered = (items["kind"].isin(kinds) & (items["open_to"] != "none")).to_numpy()
    rows = np.flatnonzero(offered & _reached(inputs, opened.sum(axis=0)) & ~barred.all(axis=0))
    student, column = np.nonzero((opened | barred)[:, rows])
    named = {"item": [stops.ids[row] for row in rows], "name": [stops.labels[row] for row in rows]}
    return {
        MATERIAL_ITEMS: pd.DataFrame(
            named | {"parent": items["parent"].array[rows], "url": [stops.urls[row] for row in rows]}
        ),
        STUDENT_ITEMS: pd.DataFrame(
            {
                "user": pd.Categorical.from_codes(student, course.students),
                "item": pd.Categorical.from_codes(column, pd.Index(named["item"])),
                "opened": opened[student, rows[column]].astype(int),
            }
        ),
    }


def _reached(inputs: Inputs, openers: Ints) -> Mask:
    """Whether the class has come to each item, so that next month's reading is not called neglected."""
    course = inputs.course
    if course.sections.empty:
        # A log alone cannot tell an item that is hidden from one that nobody wants.
        return openers > 0
    place = pd.Index(course.sections["section"]).get_indexer(course.items["section"])
    popular = openers >= inputs.settings.patterns.reached_share * len(course.students)
    begun = course.sections["start"].to_numpy() <= inputs.events.time.max()
    offered = course.items["listed"].to_numpy() | (course.items["kind"] == "chapter").to_numpy()
    if course.people["unlogged"][course.is_student].any():
        # Who opened the material of the weeks before the log begins is not known. The first section is
        # for all weeks.
        offered = offered & (place > place[popular & (place > 0)].min(initial=len(course.sections)))
    return offered & (place >= 0) & (place <= place[popular].max(initial=-1)) & begun[place]
