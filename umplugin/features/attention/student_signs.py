"""What the attention list needs from a course, as small tables that hold at any time."""

from itertools import chain

import numpy as np
import pandas as pd

from umplugin.analysis.forum import forum_of
from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Phrase
from umplugin.core.table import Results
from umplugin.features.attention import CLASS_PACE, SIGNS
from umplugin.features.attention.deadlines import unsubmitted
from umplugin.features.attention.signs import Record, behind, gone_quiet, isolated, seldom_comes
from umplugin.features.habits import BEHAVIOURS, HABIT_BASIS

# An engagement above any other, which puts those who have finished last.
FINISHED = 1e12


def analyse(inputs: Inputs) -> Results:
    _ = inputs.events  # Says why, where there is no log or nobody has come.
    record, course = Record(inputs), inputs.course
    signs: list[list[Phrase]] = [[] for _ in course.students]
    in_forums = isolated(record, forum_of(inputs, every_forum=True)) if course.has_posts else ()
    for student, sign in chain(seldom_comes(record), behind(record)):
        if record.settled[student]:
            signs[student].append(sign)
    silences = dict(in_forums)
    usual = record.usual_gaps()
    records = pd.DataFrame(
        {
            "user": course.students,
            "name": course.people["name"].array[course.is_student],
            "last_seen": record.last_known,
            "engagement": np.where(record.finished, FINISHED, record.engagement()),
            "never_came": record.never_came,
            "quiet": record.settled & gone_quiet(record, usual),
            "usual_gap": usual,
            "signs": signs,
            "silence": [silences.get(student) for student in np.arange(record.count)],
            "unsubmitted": unsubmitted(record),
            "lower_cluster": course.students.isin(_in_lower_cluster(inputs)),
        }
    )
    return {
        SIGNS: records[record.reachable],
        CLASS_PACE: pd.DataFrame(
            {
                "last_busy_day": record.pace.busy[-1:],
                "first_day": record.day(record.events.time.min(keepdims=True)),
            }
        ),
    }


def _in_lower_cluster(inputs: Inputs) -> list[str]:
    """Not on the strength of undated grades, which may have been given after the as-of time."""
    basis, behaviours = inputs.table(HABIT_BASIS), inputs.table(BEHAVIOURS)
    if basis is None or behaviours is None or not basis["dated"].all():
        return []
    return behaviours["user"][behaviours["standing"] == "lower"].tolist()
