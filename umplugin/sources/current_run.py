"""Finds the present run of a course that is used again and again. Its dates and resets are only hints."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.course import DATED, Course, build_course
from umplugin.core.days import DAY, WEEK
from umplugin.core.phrases import N_, counted, dated

EARLIER_RUN = N_("from an earlier run of the course")
# A start date counts as moved to a reset from this long before it to this long after.
START_NEAR_RESET = (-2 * WEEK, 17 * WEEK)
# In days: how long a class takes to arrive, how early its first members look in, and a longer break than
# any term has.
ARRIVAL, EARLY, LONG_BREAK = 21, 28, 56
# An intake is a new class if it has so many people, and this share of the size of the one before...
FEWEST, SMALLEST_SHARE = 3, 0.2
# ...of which no more than this share carries on.
CARRYING_ON = 0.25
# One of this share needs only a short break before it.
FULL_SHARE, SHORT_BREAK = 0.7, 12
TRICKLE_RATIO = 5
LONGEST_RUN = 400 * DAY
# Coming on so many days is attending, not looking in.
ATTENDING_DAYS = 3
# Whoever is enrolled anew within so many days of a visit never left.
UNBROKEN = 7


def reset_that_counts(resets: Iterable[int], joined: Ints, first_visit: int = 0, start: int = 0) -> int:
    """The time from which the course began anew, or 0. `joined` is when each of today's students did."""
    shown = [0]
    for reset in resets:
        if 2 * np.count_nonzero(joined >= reset) > len(joined):
            shown.append(reset)
        elif (
            START_NEAR_RESET[0] <= start - reset <= START_NEAR_RESET[1]
            and first_visit < min(reset, start) - EARLY * DAY
        ):
            shown.append(min(reset, start))
    return max(shown)


def current_run(course: Course) -> Course:
    """Without the classes that went before, and without dates that its activity belies."""
    person, day = _active_days(course)
    if not len(day):
        return course
    if found := _latest_class(course, person, day):
        course = _from(course, *found)
        person, day = _active_days(course)
    if (former := _former_without_a_log(course, person)).sum() >= FEWEST:
        course = _from(course, int(day.min()), former)
        person, day = _active_days(course)
    return _with_true_dates(_with_true_enrolments(course, person, day), person, day)


def _active_days(course: Course) -> tuple[Ints, Ints]:
    """Each row of `people` but staff's with each day on which they came, in that order."""
    users, times = course.events["user"].array.codes, course.events["time"].to_numpy()
    by_class = (course.people["role"] != "staff").to_numpy()[users]
    visits = np.sort(pd.unique(users[by_class].astype(np.int64) << 32 | times[by_class] // DAY))
    return visits >> 32, visits & (1 << 32) - 1


def _latest_class(course: Course, person: Ints, day: Ints) -> tuple[int, Mask] | None:
    """If classes went before: the day on which to cut, and by row of `people` who is a former student."""
    if np.ptp(day) < EARLY:
        return None
    size, enrolled = len(course.people), course.people["enrolled"].to_numpy() // DAY
    came = np.bincount(person, minlength=size)
    # Whoever is enrolled again begins again.
    again = day >= enrolled[person]
    began = np.where(course.is_student & (came == 0), enrolled, 0)
    began[person[::-1]] = day[::-1]
    began[person[again][::-1]] = day[again][::-1]
    starts = np.sort(began[began > 0])
    for start in np.unique(starts)[::-1].tolist():
        before, first, beyond = np.searchsorted(starts, [start - EARLY, start, start + ARRIVAL])
        # An intake stands out from the trickle before and after it.
        if beyond - first < max(FEWEST, 2 * (first - before), len(starts) - beyond) or before < FEWEST:
            continue
        if _is_a_trickle(starts[: first + 1]):
            continue
        earlier, intake = (began > 0) & (began < start - EARLY), (began >= start) & (began < start + ARRIVAL)
        old = earlier[person] & (day < start)
        attended = np.bincount(person[old], minlength=size) >= ATTENDING_DAYS
        if attended.sum() < FEWEST:
            continue
        last = np.zeros(size, np.int64)
        last[person[old]] = day[old]
        # The last class ended about when its last few members left.
        ended = np.sort(last[attended])[-max(FEWEST, min(intake.sum(), attended.sum()) // 2)]
        if 0 < course.start // DAY < ended - EARLY and course.as_of < course.end < course.start + LONGEST_RUN:
            continue  # Its own dates hold both, as with two semesters.
        previous = attended & (last > ended - EARLY)
        since = np.bincount(person[day >= start], minlength=size)
        settled = day.max() - start >= 7
        carries_on = earlier & (since >= max(1 + settled, np.median(since[intake]) / 3))
        rested, replaced = start - ended >= LONG_BREAK, intake.sum() >= FULL_SHARE * previous.sum()
        if (
            (intake.sum() >= SMALLEST_SHARE * previous.sum() or start - ended >= 2 * LONG_BREAK)
            and (carries_on & previous).sum() <= CARRYING_ON * previous.sum()
            and (settled or rested or (replaced and start - ended >= SHORT_BREAK))
        ):
            belonged = np.where(came > 0, began, enrolled) <= ended
            return max(start - EARLY, min(int(ended) + 1, start - 7)), earlier & belonged & ~carries_on
    return None


def _is_a_trickle(starts: Ints) -> bool:
    """Between classes, a few long gaps make up nearly all of the time."""
    gaps = np.diff(starts)
    return bool(TRICKLE_RATIO * np.median(gaps) > gaps.mean())


def _former_without_a_log(course: Course, person: Ints) -> Mask:
    """After a reset or pruning, only their enrolment tells: long before that of the class that comes."""
    enrolled = course.people["enrolled"].to_numpy()
    dated_students = course.is_student & (enrolled > 0)
    came = np.bincount(person, minlength=len(enrolled)) > 0
    dates = enrolled[came & dated_students]
    if len(dates) < FEWEST or np.ptp(middle := np.quantile(dates, [0.25, 0.75])) > ARRIVAL * DAY:
        return np.zeros(len(enrolled), bool)
    return dated_students & ~came & (enrolled < middle[0] - 2 * LONG_BREAK * DAY)


def _from(course: Course, day: int, former: Mask) -> Course:
    parts: dict[str, Any] = {field.name: getattr(course, field.name) for field in fields(course)}
    for name in DATED:
        parts[name] = parts[name][~parts[name]["time"].between(1, day * DAY - 1)]
    # Their visits to look something up are no part of this run.
    gone = course.people["user"][former]
    parts["events"] = parts["events"][~parts["events"]["user"].isin(gone)]
    left, former = course.people["left"].mask(former, 0), former & course.is_student
    parts["people"] = course.people.assign(role=course.people["role"].mask(former, "other"), left=left)
    for name in ("access", "deadlines", "exempt", "shut"):
        parts[name] = parts[name][~parts[name]["user"].isin(gone)]
    dropped = len(course.events) - len(parts["events"]) + course.dropped.get(EARLIER_RUN, 0)
    parts["dropped"] = {**course.dropped, EARLIER_RUN: dropped}
    note = counted(
        "This course has been run before. What happened before %(day)s is left out, and so "
        "is %(num)s former student.",
        "This course has been run before. What happened before %(day)s is left out, and so "
        "are %(num)s former students.",
        int(former.sum()),
        day=dated(day),
    )
    parts["notes"] = (*course.notes, note)
    return build_course(**parts)


def _with_true_enrolments(course: Course, person: Ints, day: Ints) -> Course:
    """A restore enrols a whole class anew, and another method of enrolment someone who is attending."""
    enrolled = course.people["enrolled"].to_numpy()
    on, size = enrolled // DAY, len(enrolled)
    before = day < on[person]
    attended = np.bincount(person[before], minlength=size) >= ATTENDING_DAYS
    if not attended.any():
        return course
    began, last = np.zeros(size, np.int64), np.zeros(size, np.int64)
    began[person[::-1]], last[person[before]] = day[::-1], day[before]
    true = np.where(attended & (on - last <= UNBROKEN), began * DAY, enrolled)
    for date in np.unique(on[attended]).tolist():
        batch = (on == date) & course.is_student
        if (batch & attended).sum() >= max(FEWEST, batch.sum() / 2):
            true[batch] = np.where(attended, began, np.median(began[batch & attended]))[batch] * DAY
    return replace(course, people=course.people.assign(enrolled=true))


def _with_true_dates(course: Course, person: Ints, day: Ints) -> Course:
    """A start date is wrong if the class was attending before it, or only began long after."""
    start, students = course.start // DAY, course.is_student
    attending = np.bincount(person[day < start], minlength=len(students))[students] >= ATTENDING_DAYS
    own = day[students[person]]
    too_early = len(own) and start < own.min() - LONG_BREAK and not course.people["unlogged"].any()
    # A few may look in early, but not week after week while the start is still far off.
    too_late = attending.sum() >= FEWEST and start - day.max() > LONG_BREAK
    if not start or not (too_early or too_late or 2 * attending.sum() > len(attending)):
        return course
    return replace(course, start=0, end=0, sections=course.sections.assign(start=0))
