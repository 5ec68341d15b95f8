"""A box is a place where work is handed in or marked. This is all that a course says of each."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.course import Course, cells
from umplugin.core.keys import natural
from umplugin.core.phrases import Unavailable

MOST_BOXES, MOST_CELLS = 2_000, 10_000_000


class Boxes:
    """Lists are by box, in course order, and arrays by student and box. A time is 0 for none."""

    def __init__(self, inputs: Inputs) -> None:
        self._course = course = inputs.course
        met = {
            item
            for name in ("deadlines", "submissions", "marks")
            for item in getattr(course, name)["item"].unique()
        } - {""}
        known = {row[0]: row for row in cells(course.items, "item", "name", "kind", "url") if row[0] in met}
        titled = course.marks[course.marks["name"] != ""]
        names = dict(cells(titled, "item", "name"))
        rows = [
            *known.values(),
            *((id, names.get(id, id), "", "") for id in sorted(met - known.keys(), key=natural)),
        ]
        self.items, self.names, self.kinds, self.urls = ([row[part] for row in rows] for part in range(4))
        self.shape = len(course.students), len(rows)
        if len(rows) > MOST_BOXES or len(rows) * len(course.students) > MOST_CELLS:
            raise Unavailable("The course has too many pieces of work to follow: %(count)s.", count=len(rows))
        self._index = pd.Index(self.items, dtype="str")
        self._read_hand_ins(course)
        self._read_deadlines(course)
        self._read_marks(course)
        self.shut = self._named(course.shut)
        self.by_marks = self._index.isin(course.items["item"][course.items["by_marks"]])

    def _cells(self, frame: pd.DataFrame) -> tuple[Ints, tuple[Ints, Ints]]:
        """The rows that are about a student and a box, and their places."""
        if frame.empty:
            return np.zeros(0, int), (np.zeros(0, int), np.zeros(0, int))
        student, box = (
            self._course.students.get_indexer(frame["user"]),
            self._index.get_indexer(frame["item"]),
        )
        rows = np.flatnonzero((student >= 0) & (box >= 0))
        return rows, (student[rows], box[rows])

    def _named(self, frame: pd.DataFrame) -> np.ndarray:
        named = np.zeros(self.shape, bool)
        if len(frame):
            named[self._cells(frame)[1]] = True
            named[:, self._index.isin(frame["item"][frame["user"] == ""])] = True
        return named

    def _read_hand_ins(self, course: Course) -> None:
        rows, places = self._cells(course.submissions)
        never = np.iinfo(np.int64).max
        first = np.full(self.shape, never)
        np.minimum.at(first, places, course.submissions["time"].to_numpy()[rows].clip(1))
        self.handed_in = np.where(first == never, 0, first)

    def _read_deadlines(self, course: Course) -> None:
        usual = {
            item: time for item, user, time in cells(course.deadlines, "item", "user", "time") if not user
        }
        self.usual_deadline = np.array([usual.get(item, 0) for item in self.items], np.int64)
        self.deadline = np.tile(self.usual_deadline, (self.shape[0], 1))
        rows, places = self._cells(course.deadlines)
        self.deadline[places] = course.deadlines["time"].to_numpy()[rows]
        item = pd.Index(course.items["item"]).get_indexer(self._index)
        can_open = np.ones(self.shape, bool)
        is_open = (course.items["open_to"] != "none").to_numpy()[item[item >= 0]]
        can_open[:, item >= 0] = ~course.barred[:, item[item >= 0]] & is_open
        can_open[places] |= self.deadline[places] > 0
        exempt = course.exempt
        self.asked = can_open & ~self._named(exempt[~exempt["excused"]])
        self.hidden_from_all = self._index.isin(exempt["item"][(exempt["user"] == "") & ~exempt["excused"]])
        self.excused = self._named(exempt[exempt["excused"]])

    def _read_marks(self, course: Course) -> None:
        """Of several marks the best counts. They are percentages in a box that has a maximum for each."""
        marks = course.marks.dropna(subset="points").sort_values(["points", "time"], kind="stable")
        rows, places = self._cells(marks)
        points, low, high = (marks[name].to_numpy()[rows] for name in ("points", "minimum", "maximum"))
        self.gets_marks = self._index.isin(course.marks["item"])
        self.in_percent = np.bincount(places[1][~(high > low)], minlength=self.shape[1]) == 0
        percent = 100 * (points - low) / np.where(high > low, high - low, 1)
        self.mark, self.points = np.full(self.shape, np.nan), np.full(self.shape, np.nan)
        self.mark[places], self.points[places] = (
            np.where(self.in_percent[places[1]], percent, points).round(4),
            points,
        )
        self.marked, self.hidden = np.zeros(self.shape, np.int64), np.zeros(self.shape, bool)
        self.marked[places], self.hidden[places] = (
            marks[name].to_numpy()[rows] for name in ("time", "hidden")
        )
