"""When the class came to each item, and so which of them it can be expected to have opened."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.days import WEEK
from umplugin.features.routes.stops import item_stops

# A class needs this long to come to something new, or this share of a course that is only weeks old.
SETTLING, SETTLING_SHARE = WEEK, 0.25
# The class has reached a chapter once it has this share of the readers of its book's busiest one.
CHAPTER_SHARE = 0.4
# An item of unknown kind that is opened more often than this by each of its users is a forum or a way in.
HUB_VISITS = 12


class Timing:
    """Arrays are by item.

    The time now is the last event, since results must not change with the clock alone.
    """

    def __init__(self, inputs: Inputs) -> None:
        course, events = inputs.course, inputs.events
        self._inputs, self.stops = inputs, item_stops(course)
        first = np.full(
            (len(course.students), len(course.items) + 1), np.inf
        )  # The last column is "no item".
        np.minimum.at(
            first.reshape(-1),
            events.student * np.int64(first.shape[1]) + events.item % first.shape[1],
            events.time.astype(float),
        )
        for chapter in np.flatnonzero(self.stops.parent >= 0):
            book = self.stops.parent[chapter]
            first[:, book] = np.minimum(first[:, book], first[:, chapter])
        self.first: Floats = first[:, :-1]
        self.opened: Mask = np.isfinite(self.first)
        self.openers = self.opened.sum(axis=0)
        self.popular: Mask = self.openers >= inputs.settings.patterns.reached_share * len(course.students)
        # The median first opening; infinite where there is none.
        self.usual: Floats = np.sort(self.first, axis=0)[
            (self.openers - 1).clip(0) // 2, np.arange(len(self.openers))
        ]
        self.now = events.time.max()
        self.settled_before = self.now - min(SETTLING, SETTLING_SHARE * (self.now - events.time.min()))
        self.material: Mask = (
            course.items["kind"].isin({"", *inputs.settings.patterns.material_kinds}).to_numpy()
        )
        visits = np.bincount(events.item[events.item >= 0], minlength=len(self.openers))
        self.is_hub: Mask = (course.items["kind"] == "").to_numpy() & (visits > HUB_VISITS * self.openers)
        self.reached = self._reached() & self._chapters_reached()
        self.due = self._due()

    def _reached(self) -> Mask:
        """Whether the class has come to each item, so that next month's reading is not called neglected."""
        course = self._inputs.course
        if course.sections.empty:
            # A log alone cannot tell an item that is hidden from one that nobody wants.
            return self.openers > 0
        place = pd.Index(course.sections["section"]).get_indexer(course.items["section"])
        begun = course.sections["start"].to_numpy() <= self.now
        offered = course.items["listed"].to_numpy() | (course.items["kind"] == "chapter").to_numpy()
        if course.people["unlogged"][course.is_student].any():
            # Who opened the material of the weeks before the log begins is not known. The first section is
            # for all weeks.
            offered = offered & (place > place[self.popular & (place > 0)].min(initial=len(course.sections)))
        return offered & (place >= 0) & (place <= place[self.popular].max(initial=-1)) & begun[place]

    def _chapters_reached(self) -> Mask:
        """One book may hold the whole term."""
        reached, parent = np.ones(len(self.openers), bool), self.stops.parent
        for book in np.unique(parent[parent >= 0]):
            chapters = np.flatnonzero(parent == book)
            readers = self.openers[chapters]
            reached[chapters] = chapters <= chapters[readers >= CHAPTER_SHARE * readers.max()].max()
        return reached

    def _due(self) -> Mask:
        """Reached some time ago or, where there is a deadline, past it."""
        course = self._inputs.course
        starts = np.append(course.sections["start"].to_numpy(), 0)[course.top_sections(course.items)]
        since = np.where(starts > 0, starts, np.where(self.openers > 0, self.usual, 0))
        since = np.maximum(since, course.items["released"].to_numpy())
        shared = course.deadlines[course.deadlines["user"] == ""].groupby("item")["time"].max()
        deadline = shared.reindex(course.items["item"], fill_value=0).to_numpy()
        return np.where(deadline > 0, deadline <= self.now, self.reached & (since <= self.settled_before))
