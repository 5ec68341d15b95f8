"""Each student's preference for the pages that they opened, and their expertise by topic (Li and Chang).

In these tables `user` and `item` are categorical: their codes are the student's and the activity's number.
"""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features import reading as tables
from umplugin.features.reading.preferences.activities import Activities
from umplugin.features.reading.preferences.expertise import expertise
from umplugin.features.reading.preferences.readings import readings
from umplugin.features.reading.preferences.topics import activity_levels, topic_name, topic_tree
from umplugin.features.reading.preferences.verdicts import fuse, reception


def analyse(inputs: Inputs) -> Results:
    settings, students = inputs.settings.preferences, inputs.course.students
    activities = Activities(inputs.course)
    is_material = activities.frame["kind"].isin(["", *settings.material]).to_numpy()
    if inputs.course.has_log and not is_material.any():
        raise Unavailable("The course has no pages, books, files or links. This fills once it has.")
    fused, model = fuse(readings(inputs, activities, is_material), settings, inputs.settings.pages.min_class)

    levels, ids = activity_levels(activities, settings), activities.ids.to_numpy(object)
    tree = {
        path: pages
        for path, below in topic_tree(activities, settings).items()
        if (pages := [page for page in below if is_material[page]])
    }
    topics = [(topic_name(path), topic_name(path[:-1]), path[-1], ids[tree[path]].tolist()) for path in tree]
    known = expertise(fused, list(tree.values()), levels, len(students))
    known.insert(0, "user", pd.Categorical.from_codes(known.pop("student"), students))
    known["topic"] = np.array([name for name, *_ in topics], object)[known["topic"]]

    material = activities.frame[["item", "name", "url"]].assign(level=np.array([*tables.LEVELS, ""])[levels])
    preferences = fused.assign(
        user=pd.Categorical.from_codes(fused["student"], students),
        item=pd.Categorical.from_codes(fused["activity"], activities.ids),
        name=pd.Categorical(activities.frame["name"])[fused["activity"].to_numpy()],
    )
    return {
        tables.PREFERENCES: preferences[list(tables.PREFERENCES.columns)],
        tables.PREFERENCE_MODEL: model,
        tables.MATERIAL: material[is_material],
        tables.TOPICS: pd.DataFrame(topics, columns=tables.TOPICS.columns),
        tables.EXPERTISE: known,
        tables.RECEPTION: reception(preferences, settings),
    }
