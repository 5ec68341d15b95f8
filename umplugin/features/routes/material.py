"""The material that the class has reached, and who has opened it."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Mask
from umplugin.core.table import Results
from umplugin.features.routes import MATERIAL_ITEMS, STUDENT_ITEMS
from umplugin.features.routes.timing import Timing
from umplugin.features.work.parallel import GROUP_WORDS

# Pieces of like name are copies for different groups if at most this share of their readers opened several.
READERS_OF_SEVERAL = 0.1
_GROUP = re.compile(rf"\b({'|'.join(sorted(GROUP_WORDS))})\W+\w+")


def material_tables(inputs: Inputs) -> Results:
    course, timing = inputs.course, inputs.once(Timing)
    stops, items, opened = timing.stops, course.items, timing.opened
    barred = (course.barred | _opened_a_copy(timing)) & ~opened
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


def _opened_a_copy(timing: Timing) -> Mask:
    """By student and item. Whoever has read their own group's sheet has not skipped the other group's."""
    alike = defaultdict(list)
    for item in np.flatnonzero(timing.material & timing.popular).tolist():
        words = re.findall(r"\w+", _GROUP.sub("", timing.stops.names[item].casefold()))
        alike[tuple(word.removesuffix("s") for word in words)].append(item)
    served = np.zeros_like(timing.opened)
    for items in (items for items in alike.values() if len(items) > 1):
        copies = timing.opened[:, items].sum(axis=1)
        if (copies > 1).sum() <= READERS_OF_SEVERAL * (copies > 0).sum():
            served[:, items] = copies[:, None] > 0
    return served
