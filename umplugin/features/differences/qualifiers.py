"""The qualifiers of an action. Each gives every event 0 for none, or 1 + a position among its words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.analysis.events import local_seconds
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.days import DAY, WEEK, monday_of
from umplugin.core.entries import PROMPT, PROMPTED_ACTION, PROMPTED_ITEM
from umplugin.core.phrases import N_
from umplugin.features.differences.codes import QUIZ, READING

# A log in whole minutes, or a slow request, puts the event this far from the attempt's own time.
_ATTEMPT_SLACK_SECONDS = 120


@dataclass(frozen=True)
class Qualifier:
    """`judge` is given the rows of `inputs.events` whose code `applies_to` accepts."""

    words: dict[str, str]
    applies_to: Callable[[str], bool]
    judge: Callable[[Inputs, Ints], Ints]


def _length(inputs: Inputs, rows: Ints) -> Ints:
    if inputs.events.whole_minutes:
        return np.zeros_like(rows)
    seconds = inputs.events.duration[rows]
    return np.where(np.isnan(seconds), 3, 2 - (seconds < inputs.settings.differences.short_read_seconds))


def _relevance(inputs: Inputs, rows: Ints) -> Ints:
    events, sections = inputs.events, inputs.course.sections
    section = np.append(inputs.course.top_sections(inputs.course.items), -1)[events.item[rows]]
    placed = section >= 0
    values = np.zeros_like(rows)
    if len(np.unique(section[placed])) < 2:
        return values
    rows, section = rows[placed], section[placed]
    time, starts = events.time[rows], sections["start"].to_numpy()
    if starts.any():
        order = np.argsort(starts, kind="stable")
        current = order[np.maximum(np.searchsorted(starts[order], time, side="right") - 1, 0)]
        # An hour over, for the week in which the clocks go back.
        running = (time >= starts[current]) & (time < starts[current] + WEEK + 3600)
        values[placed] = np.where(running & (starts[section] > 0), 2 - (section == current), 0)
    else:
        week = monday_of(local_seconds(time, inputs.course.timezone) // DAY)
        values[placed] = 2 - (section == _most_visited(week, section, events.student[rows]))
    return values


def _most_visited(week: Ints, section: Ints, student: Ints) -> Ints:
    """For each read, the section in which most students read that week; the earliest on a tie."""
    week, weeks = pd.factorize(week)
    sections, students = section.max() + 1, int(student.max()) + 1
    cells = pd.unique((week * sections + section) * students + student) // students
    return np.bincount(cells, minlength=len(weeks) * sections).reshape(-1, sections).argmax(axis=1)[week]


def _result(inputs: Inputs, rows: Ints) -> Ints:
    course, events = inputs.course, inputs.events
    items = len(course.items) + 1
    attempts = course.submissions
    student = course.students.get_indexer(attempts["user"])
    item = pd.Index(course.items["item"]).get_indexer(attempts["item"])
    scored = pd.DataFrame(
        {"whose": student * items + item, "time": attempts["time"], "score": attempts["score"]}
    )[(student >= 0) & (item >= 0)]
    whose = events.student[rows].astype(np.intp) * items + events.item[rows]
    taken = pd.DataFrame({"whose": whose, "time": events.time[rows]}).sort_values("time", kind="stable")
    scored = scored.sort_values("time", kind="stable")
    matched = pd.merge_asof(
        taken, scored, on="time", by="whose", direction="nearest", tolerance=_ATTEMPT_SLACK_SECONDS
    )
    score = np.empty(len(rows))
    score[taken.index] = matched["score"]
    return np.where(np.isnan(score), 0, 2 - (score > inputs.settings.differences.pass_score))


def _prompted(inputs: Inputs, rows: Ints) -> Ints:
    """The first time that a student does what a hint or a recommendation suggested."""
    values = np.zeros_like(rows)
    entries = inputs.typed(PROMPT)
    if not entries:
        return values
    events, students = inputs.events, inputs.course.students
    time = events.time[rows]
    bounds = np.searchsorted(events.student[rows], np.arange(len(students) + 1))
    spans = {user: slice(*bounds[number : number + 2]) for number, user in enumerate(students.tolist())}
    targets: dict[str, tuple[Ints, int]] = {}
    for prefix, names, column in [
        (PROMPTED_ITEM, inputs.course.items["item"].tolist(), events.item[rows]),
        (PROMPTED_ACTION, inputs.actions, events.action[rows]),
    ]:
        targets |= {prefix + name: (column, number) for number, name in enumerate(names)}
    window = inputs.settings.differences.prompt_days * DAY
    for entry in entries:
        if entry.user in spans and entry.key in targets:
            span, (column, number) = spans[entry.user], targets[entry.key]
            since = time[span] - entry.value
            followed = np.flatnonzero((column[span] == number) & (since >= 0) & (since < window))
            values[span.start + followed[:1]] = 1
    return values


QUALIFIERS = (
    Qualifier(
        {"short": N_("briefly"), "long": N_("for a while"), "last": N_("to end a visit")},
        lambda code: code.partition(".")[0] == READING,
        _length,
    ),
    Qualifier(
        {"relevant": N_("in the current section"), "irrelevant": N_("outside the current section")},
        lambda code: code == READING,
        _relevance,
    ),
    Qualifier(
        {"passed": N_("and passing"), "failed": N_("and not passing")}, lambda code: code == QUIZ, _result
    ),
    Qualifier({"prompted": N_("after our suggestion")}, lambda code: True, _prompted),
)
