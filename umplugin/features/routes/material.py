"""The material that the class has reached, and who has opened it."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.table import Results
from umplugin.features.routes import MATERIAL_ITEMS, STUDENT_ITEMS
from umplugin.features.routes.timing import Timing


def material_tables(inputs: Inputs) -> Results:
    course, timing = inputs.course, inputs.once(Timing)
    stops, items, opened = timing.stops, course.items, timing.opened
    barred = course.barred & ~opened
    offered = timing.material & (items["open_to"] != "none").to_numpy()
    rows = np.flatnonzero(offered & timing.reached & ~barred.all(axis=0))
    student, column = np.nonzero((opened | barred)[:, rows])
    named = {"item": [stops.ids[row] for row in rows], "name": [stops.labels[row] for row in rows]}
    more = {
        "parent": items["parent"].array[rows],
        "url": [stops.urls[row] for row in rows],
        "new": ~timing.due[rows],
    }
    return {
        MATERIAL_ITEMS: pd.DataFrame(named | more),
        STUDENT_ITEMS: pd.DataFrame(
            {
                "user": pd.Categorical.from_codes(student, course.students),
                "item": pd.Categorical.from_codes(column, pd.Index(named["item"])),
                "opened": opened[student, rows[column]].astype(int),
            }
        ),
    }
