"""Sessions, active days and estimated minutes (Donnellan and Pahl)."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.study import NO_LOG, Study
from umplugin.analyses.visits import local_seconds
from umplugin.days import DAY, WEEK, weekday_of, weekly_visitors
from umplugin.tables import Results
from umplugin.tables.sessions import ACTIVITY, CLASS_ACTIVITY, RECENT_SESSIONS, STUDENTS

RECENT = 8
ITEMS_SHOWN = 5


def analyse(study: Study) -> Results:
    course, visits = study.course, study.all_visits
    users, count = course.students.array, len(course.students)
    names = course.people["name"].array[course.is_student]
    if not course.has_log:
        unknown = pd.DataFrame({"user": users, "name": names}).reindex(columns=STUDENTS.columns)
        return {STUDENTS: unknown} | dict.fromkeys((ACTIVITY, CLASS_ACTIVITY, RECENT_SESSIONS), NO_LOG)

    local = local_seconds(visits.time, course.timezone)
    day = local // DAY
    minutes = np.nan_to_num(visits.duration) / 60
    begins = np.flatnonzero(visits.opens)
    # A clock that goes back at midnight can revisit a day, so days are counted as a set.
    lowest, span = (day.min(), np.ptp(day) + 1) if len(day) else (0, 1)
    active, of_event = np.unique(visits.student * span + day - lowest, return_inverse=True)
    last_seen = np.full(count, np.nan)
    last_seen[visits.student] = visits.time
    hours = weekday_of(day[begins]) * 24 + local[begins] % DAY // 3600
    days = _by_student(active % span + lowest, active // span, count)
    anew = np.flatnonzero(
        (np.diff(visits.student, prepend=-1) != 0) | (np.diff(visits.time, prepend=0) > WEEK)
    )
    spells = np.column_stack([visits.time[anew], visits.time[np.append(anew, len(day))[1:] - 1]])
    return {
        CLASS_ACTIVITY: pd.DataFrame(
            [(count, *weekly_visitors(spells.tolist()))], columns=CLASS_ACTIVITY.columns
        ),
        STUDENTS: pd.DataFrame(
            {
                "user": users,
                "name": names,
                "events": np.bincount(visits.student, minlength=count),
                "sessions": np.bincount(visits.student[begins], minlength=count),
                "active_days": np.bincount(active // span, minlength=count),
                "minutes": np.bincount(visits.student, minutes, count).round(1),
                "last_seen": pd.array(last_seen, dtype="Int64"),
            }
        ),
        ACTIVITY: pd.DataFrame(
            {
                "user": users,
                "days": days,
                "spells": _by_student(spells, visits.student[anew], count),
                "day_minutes": _by_student(np.bincount(of_event, minutes).round(1), active // span, count),
                "hours": _by_student(hours, visits.student[begins], count),
            }
        ),
        RECENT_SESSIONS: _recent(study, begins),
    }


def _by_student(values: NDArray[Any], student: NDArray[Any], count: int) -> list[list[Any]]:
    listed = values.tolist()
    return [listed[start:end] for start, end in pairwise(np.searchsorted(student, np.arange(count + 1)))]


def _recent(study: Study, begins: NDArray[np.intp]) -> pd.DataFrame:
    visits, items = study.all_visits, study.course.items
    ends = np.append(begins, len(visits.time))[1:]
    student = visits.student[begins]
    later_sessions = np.searchsorted(student, student, side="right") - np.arange(len(student)) - 1
    chosen = np.flatnonzero(later_sessions < RECENT)
    chosen = chosen[np.lexsort((later_sessions[chosen], student[chosen]))]
    begins, ends = begins[chosen], ends[chosen]
    # The extra entries answer for item -1.
    names = [*items["name"].tolist(), ""]
    named = np.append((items["kind"] != "course").to_numpy(), False)[visits.item] & ~visits.echo
    opened = (visits.item[start:end][named[start:end]] for start, end in zip(begins, ends, strict=True))
    return pd.DataFrame(
        {
            "user": study.course.students.array.take(student[chosen]),
            "start": visits.time[begins],
            "minutes": ((visits.time[ends - 1] - visits.time[begins]) / 60).round(1),
            "items": [[names[item] for item in dict.fromkeys(own.tolist())][:ITEMS_SHOWN] for own in opened],
        }
    )
