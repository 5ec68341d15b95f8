"""What behaviour discovery takes from a course: its actions, its outcomes and an earlier model."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.features.habits import CHOSEN_MODEL, GAIN_TESTS
from umplugin.features.habits.study_record import study_record
from umplugin.features.work.boxes import Boxes
from umplugin.mining.habits.features import ActionLog, known_means
from umplugin.mining.habits.model import HabitModel


@dataclass(frozen=True)
class Outcome:
    measure: Phrase
    values: Floats
    # Whether every value is known to have been given by now.
    dated: bool
    is_gain: bool = False
    # Whether it is the mean mark so far, for want of anything else.
    in_marks: bool = False
    remark: Phrase | None = None


def action_log(inputs: Inputs, max_pause: float | None = None, study: bool = True) -> ActionLog:
    events, students = inputs.events, len(inputs.course.students)
    max_pause = max_pause or inputs.settings.sessions.gap_minutes * 60
    log = ActionLog.of(events.student, events.time, events.action, students, inputs.actions, max_pause)
    return replace(log, study=inputs.once(study_record)) if study else log


def outcome_of(inputs: Inputs) -> Outcome:
    """The proportional learning gain where two tests are named, else the course's outcome."""
    settings = inputs.settings.behaviours
    typed = [entry.value for entry in inputs.typed(GAIN_TESTS)]
    pre, post = (typed[0]["pre"], typed[0]["post"]) if typed else (settings.pre_test, settings.post_test)
    remark, times = None, inputs.grade_times if pre else {}
    if times.get(pre.casefold(), 0) > times.get(post.casefold(), np.inf):
        remark = phrase(
            "“%(post)s” came before “%(pre)s”, so no gain is worked out. Name the earlier test first.",
            pre=pre,
            post=post,
        )
        pre = ""
    if pre:
        measure = phrase("gain from “%(pre)s” to “%(post)s”", pre=pre, post=post)
        values, dated = (_gain(inputs, pre, post, undated) for undated in (True, False))
    else:
        item = inputs.outcome_item
        measure = phrase("grade in “%(item)s”", item=item) if item else phrase("course grade")
        values, dated = inputs.outcome(undated=True), inputs.outcome()
        if not item and np.isnan(values).all() and (marks := _mean_marks(inputs)):
            return replace(marks, remark=remark)
    return Outcome(measure, values, np.array_equal(values, dated, equal_nan=True), bool(pre), remark=remark)


def _mean_marks(inputs: Inputs) -> Outcome | None:
    """Of the marks that are percentages."""
    try:
        boxes = inputs.once(Boxes)
    except Unavailable:
        return None
    marks, times = boxes.mark[:, boxes.in_percent], boxes.marked[:, boxes.in_percent]
    if not (given := ~np.isnan(marks)).any():
        return None
    return Outcome(phrase("mark so far"), known_means(marks.T), bool(times[given].all()), in_marks=True)


def _gain(inputs: Inputs, pre: str, post: str, undated: bool) -> Floats:
    """The share of the room above the pre-test that was made up; NaN for a perfect pre-test."""
    tests = [inputs.grades(name, undated) for name in (pre, post)]
    # Where the source gives no maximum, both tests are taken to be out of the best grade in either.
    best = max(np.fmax.reduce(inputs.grades(name, undated=True), initial=0) for name in (pre, post))
    with np.errstate(invalid="ignore", divide="ignore"):
        before, after = (
            test / (100 if inputs.in_percent(name) else best)
            for test, name in zip(tests, (pre, post), strict=True)
        )
        return np.where(before < 1, 100 * (after - before) / (1 - before), np.nan)


def earlier_model(inputs: Inputs) -> tuple[str, HabitModel] | None:
    """The name and the model that the teacher chose, or else that the settings give."""
    for entry in inputs.typed(CHOSEN_MODEL):
        return entry.value["name"], HabitModel.from_data(entry.value["model"])
    if file := inputs.settings.behaviours.model:
        return Path(file).stem, HabitModel.load(Path(file))
    return None
