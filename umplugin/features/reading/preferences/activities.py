"""A course's activities, as preferences and recommendations see them: a book stands for its chapters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.core.arrays import Ints, Mask
from umplugin.core.course import Course

# These have no page of their own to open.
_NOT_ACTIVITIES = ("course", "label", "subsection", "qbank")


@dataclass(frozen=True)
class Activities:
    """An activity's number in any array is its row in `frame`."""

    course: Course

    @cached_property
    def frame(self) -> pd.DataFrame:
        items = self.course.items
        return items[(items["parent"] == "") & ~items["kind"].isin(_NOT_ACTIVITIES)].reset_index(drop=True)

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.frame["item"])

    @property
    def shape(self) -> tuple[int, int]:
        """Of a matrix by student and activity."""
        return len(self.course.students), len(self.ids)

    @cached_property
    def of_item(self) -> Ints:
        """By row of the course's items, and -1 for none. Row -1, which means no item, gives -1 too."""
        items = self.course.items
        return np.append(
            self.ids.get_indexer(items["parent"].where(items["parent"] != "", items["item"])), -1
        )

    @cached_property
    def offered_to(self) -> NDArray[np.str_]:
        """Whether all, some or none can both find each activity and open it."""
        return np.where(self.frame["listed"], self.frame["open_to"].to_numpy(dtype=str), "none")

    @cached_property
    def sections(self) -> Ints:
        return self.course.top_sections(self.frame)

    @property
    def starts(self) -> Ints:
        """When each activity's week begins, or 0."""
        return np.append(self.course.sections["start"].to_numpy(), 0)[self.sections]

    @property
    def now(self) -> int:
        """The course's last event: stored results must not change with the clock alone."""
        return int(self.course.events["time"].to_numpy().max(initial=self.course.start))

    @property
    def upcoming(self) -> Mask:
        """Whether its week begins after `now`."""
        return self.starts > self.now

    def numbers(self, items: "pd.Series[str] | list[str]") -> Ints:
        return self.of_item[pd.Index(self.course.items["item"]).get_indexer(pd.Index(items, dtype="str"))]

    def pairs(self, frame: pd.DataFrame, item: str = "item") -> tuple[Ints, Ints]:
        """The student and activity numbers of the frame's rows that have both."""
        student, activity = self.course.students.get_indexer(frame["user"]), self.numbers(frame[item])
        known = (student >= 0) & (activity >= 0)
        return student[known], activity[known]

    def admitted(self) -> tuple[Ints, Ints]:
        """The student and activity numbers of everyone who is offered a restricted activity."""
        access = self.course.access
        return self.pairs(access[access["item"].isin(self.ids[self.offered_to == "some"])])
