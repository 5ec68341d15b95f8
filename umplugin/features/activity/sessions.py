"""Sessions, active days and estimated minutes (Donnellan and Pahl)."""

import numpy as np
import pandas as pd

from umplugin.analysis.events import local_seconds
from umplugin.analysis.inputs import NO_LOG, Inputs
from umplugin.core.arrays import Ints
from umplugin.core.days import DAY, HOUR, monday_of, weekday_of
from umplugin.core.table import Results
from umplugin.features.activity import CLASS_WEEKS, RECENT_SESSIONS, SESSIONS, STUDENTS

RECENT = 8
ITEMS_SHOWN = 5


def analyse(inputs: Inputs) -> Results:
    course, events = inputs.course, inputs.all_events
    users, count = course.students.array, len(course.students)
    names = course.people["name"].array[course.is_student]
    if not course.has_log:
        unknown = pd.DataFrame({"user": users, "name": names}).reindex(columns=STUDENTS.columns)
        return {STUDENTS: unknown} | dict.fromkeys((SESSIONS, RECENT_SESSIONS, CLASS_WEEKS), NO_LOG)

    local, seconds = local_seconds(events.time, course.timezone), np.nan_to_num(events.duration)
    day, begins = local // DAY, np.flatnonzero(events.opens)
    first = np.flatnonzero(events.opens | (np.diff(day, prepend=0) != 0))
    beyond = np.append(first, len(day))[1:]
    sessions = pd.DataFrame(
        {
            "user": pd.Categorical.from_codes(events.student[first], course.students),
            "time": events.time[first],
            "last": events.time[beyond - 1],
            "day": day[first],
            "hour": weekday_of(day[first]) * 24 + local[first] % DAY // HOUR,
            "opens": events.opens[first].astype(int),
            "events": beyond - first,
            "seconds": np.add.reduceat(seconds, first).astype(int),
        }
    )
    student, last_seen = events.student[first], np.full(count, np.nan)
    last_seen[events.student] = events.time
    new_day = ~sessions.duplicated(["user", "day"]).to_numpy()
    totals = (
        np.bincount(events.student, minlength=count),
        np.bincount(events.student[begins], minlength=count),
        np.bincount(student[new_day], minlength=count),
        np.bincount(events.student, seconds / 60, count).round(1),
        pd.array(last_seen, dtype="Int64"),
    )
    students = pd.DataFrame(dict(zip(STUDENTS.columns, (users, names, *totals), strict=True)))
    return {
        SESSIONS: sessions,
        STUDENTS: students,
        RECENT_SESSIONS: _recent(inputs, begins),
        CLASS_WEEKS: _class_weeks(student[new_day], day[first][new_day]),
    }


def _class_weeks(student: Ints, day: Ints) -> pd.DataFrame:
    (week, mondays), (visitor, visitors) = pd.factorize(monday_of(day), sort=True), pd.factorize(student)
    days = np.zeros((len(mondays), len(visitors) or 1), np.int8)
    np.add.at(days, (week, visitor), 1)
    return pd.DataFrame({"monday": mondays, "days": np.median(days, axis=1)})


def _recent(inputs: Inputs, begins: Ints) -> pd.DataFrame:
    events, items = inputs.all_events, inputs.course.items
    ends = np.append(begins, len(events.time))[1:]
    student = events.student[begins]
    later_sessions = np.searchsorted(student, student, side="right") - np.arange(len(student)) - 1
    chosen = np.flatnonzero(later_sessions < RECENT)
    chosen = chosen[np.lexsort((later_sessions[chosen], student[chosen]))]
    begins, ends = begins[chosen], ends[chosen]
    # The extra entries answer for item -1.
    names = [*items["name"].tolist(), ""]
    named = np.append((items["kind"] != "course").to_numpy(), False)[events.item] & ~events.echo
    opened = (events.item[start:end][named[start:end]] for start, end in zip(begins, ends, strict=True))
    return pd.DataFrame(
        {
            "user": inputs.course.students.array.take(student[chosen]),
            "start": events.time[begins],
            "minutes": ((events.time[ends - 1] - events.time[begins]) / 60).round(1),
            "items": [[names[item] for item in dict.fromkeys(own.tolist())][:ITEMS_SHOWN] for own in opened],
        }
    )
