"""The parts of a course in order, and which of them each student has been in."""

from math import ceil

import numpy as np
import pandas as pd

from umplugin.analysis.events import local_seconds
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.days import DAY, monday_of
from umplugin.core.phrases import Phrase, dated, phrase
from umplugin.core.table import Results
from umplugin.features.routes import BARRED, BEEN, NOT_BEEN, STAGES, STUDENT_STAGES
from umplugin.features.routes.timing import Timing

# Without sections, weeks are joined to make no more stages than this, of what this share of the class opened.
MOST_PERIODS, PERIOD_SHARE = 12, 0.5
# These are used all term, wherever they stand.
_TIMELESS = ("course", "forum", "label", "subsection")

Stage = tuple[Phrase, Ints]


def stage_tables(inputs: Inputs) -> Results:
    course, timing = inputs.course, inputs.once(Timing)
    counted = timing.reached & ~course.items["kind"].isin(_TIMELESS).to_numpy() & ~timing.is_hub
    stages = _sections(inputs, np.flatnonzero(counted)) if len(course.sections) else _periods(inputs, counted)
    if len(stages) < 2:
        return dict.fromkeys(
            (STAGES, STUDENT_STAGES),
            phrase("This fills once the class has gone beyond the first part of the course."),
        )
    been = np.column_stack([timing.opened[:, items].any(axis=1) for _, items in stages])
    barred = np.column_stack([course.barred[:, items].all(axis=1) for _, items in stages])
    letters = np.select([been, barred], [BEEN, BARRED], NOT_BEEN).tolist()
    settled = [timing.due[items].any() for _, items in stages]
    return {
        STAGES: pd.DataFrame({"name": [name for name, _ in stages], "settled": settled}),
        STUDENT_STAGES: pd.DataFrame({"user": course.students, "stages": list(map("".join, letters))}),
    }


def _sections(inputs: Inputs, items: Ints) -> list[Stage]:
    """As the class came to them, since the last section of an undated course may be used all along."""
    course, timing = inputs.course, inputs.once(Timing)
    section, starts = course.top_sections(course.items)[items], course.sections["start"].to_numpy()
    own = {row: items[section == row] for row in np.unique(section).tolist()}
    if not starts.any():
        firsts = {row: timing.first[:, own[row]].min(axis=1) for row in own if timing.popular[own[row]].any()}
        weeks = {
            row: (np.median(times[np.isfinite(times)]) - inputs.events.span[0]) // (7 * DAY)
            for row, times in firsts.items()
        }
        own = {row: own[row] for row in sorted(weeks, key=weeks.__getitem__)}
    return [(phrase("%(name)s", name=course.sections["name"].iat[row]), own[row]) for row in own]


def _periods(inputs: Inputs, counted: np.ndarray) -> list[Stage]:
    timing = inputs.once(Timing)
    items = np.flatnonzero(counted & (timing.openers >= PERIOD_SHARE * len(timing.first)))
    if not len(items):
        return []
    monday = monday_of(local_seconds(timing.usual[items].astype(np.int64), inputs.course.timezone) // DAY)
    days = 7 * ceil((np.ptp(monday) / 7 + 1) / MOST_PERIODS)
    start = monday - (monday - monday.min()) % days
    stages = []
    for day in np.unique(start).tolist():
        own = items[start == day]
        best = timing.stops.labels[max(own, key=lambda item: (timing.material[item], timing.openers[item]))]
        stages.append((phrase("%(name)s, from %(day)s", day=dated(day), name=best), own))
    return stages
