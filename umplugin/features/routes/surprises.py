"""Which steps from one activity to another a teacher would not expect, and why."""

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import WEEK
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.routes.sequences import StopSequences
from umplugin.features.routes.timing import Timing

# The first that holds is given.
REASONS = (
    N_("Back to earlier material, around a quiz or assignment"),
    N_("Back to material, around a question in the forum"),
    N_("Back to earlier material"),
    N_("Against the order of the course page"),
)
# Material is earlier if the class came to it this long before.
EARLIER_BY = WEEK
# A route by a forum is about a question if this share of its students went back to the material as they
# asked.
ASKING_SHARE = 1 / 3


def surprising_pairs(inputs: Inputs, sequences: StopSequences) -> tuple[Mask, dict[tuple[int, ...], Phrase]]:
    """Of the frequent sequences, and each one's reason."""
    course, timing, frequent = inputs.course, inputs.once(Timing), sequences.mined.frequent
    rows = np.flatnonzero(np.diff(frequent.offsets) == 2)
    one, other = (frequent.items[frequent.offsets[rows] + step] for step in (0, 1))
    kinds = course.items["kind"]
    task = (kinds.isin(("quiz", "assign")) | course.items["item"].isin(course.deadlines["item"])).to_numpy()
    forum, material, section = (
        (kinds == "forum").to_numpy(),
        timing.material & ~task & ~timing.is_hub,
        course.top_sections(course.items),
    )
    # Opening a book logs its first chapter, whichever one the student wants.
    books, first_chapters = np.unique(timing.stops.parent, return_index=True)
    material[first_chapters[books >= 0]] = False
    askers = _went_back_to_ask(inputs)

    def earlier(item: Ints, than: Ints) -> Mask:
        return material[item] & (timing.usual[item] <= timing.usual[than] - EARLIER_BY)

    def asked(item: Ints, where: Ints) -> Mask:
        return material[item] & forum[where] & (askers[item] >= ASKING_SHARE * frequent.support[rows])

    against = (section[one] > 0) & (section[other] > 0) & (other < one) & material[one] & material[other]
    tests = [
        earlier(one, other) & task[other] | earlier(other, one) & task[one],
        asked(one, other) | asked(other, one),
        earlier(other, one) & material[one],
        against,
    ]
    reason = np.select(tests, range(len(REASONS)), -1)
    allowed = np.zeros(len(frequent), bool)
    allowed[rows[reason >= 0]] = True
    pairs = np.column_stack([one, other, reason])[reason >= 0].tolist()
    return allowed, {(first, then): phrase(REASONS[why]) for first, then, why in pairs}


def _went_back_to_ask(inputs: Inputs) -> Ints:
    """By item: the students who opened it again in a visit in which they started a discussion."""
    events, timing = inputs.events, inputs.once(Timing)
    asking = np.isin(events.session, events.session[np.isin(inputs.actions, "start_thread")[events.action]])
    rows = np.flatnonzero(asking & (events.item >= 0))
    student, item = events.student[rows], events.item[rows]
    again = np.zeros(timing.first.shape, bool)
    later = events.time[rows] > timing.first[student, item] + inputs.settings.sessions.gap_minutes * 60
    again[student[later], item[later]] = True
    return again.sum(axis=0)
