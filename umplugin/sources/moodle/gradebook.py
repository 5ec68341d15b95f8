"""The gradebook: grades by name, and the marks for each piece of work."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from umplugin.sources.moodle.outline import Outline

# Their grades come from ratings, which only some posts get.
RATED = ("forum", "glossary")
# From this number on, an activity's grade items are outcomes.
_FIRST_OUTCOME = 1000


class Gradebook:
    def __init__(self, outline: Outline, since: int) -> None:
        self._records = records = outline.records
        self._enrolled = outline.people.began
        blind = {("assign", row.id) for row in records["assignments"] if row.blind}
        self._items: dict[int, tuple[str, Any]] = {}
        seen = Counter[str]()
        for row in records["grade_items"]:
            if row.itemtype == "course":
                self._items[row.id] = "", row
            elif (name := records.plain(row.name)) and (row.module, row.iteminstance) not in blind:
                seen[name] += 1
                self._items[row.id] = name if seen[name] == 1 else f"{name} ({seen[name]})", row
        self._grades = [
            row
            for row in records["grades"]
            if row.itemid in self._items and row.userid in self._enrolled and not 0 < row.graded < since
        ]
        # The item that each grade item marks, and those of them that ask for no work by being marked.
        self.boxes: dict[int, str] = {}
        self.unasked: set[str] = set()
        for _, row in sorted(self._items.values(), key=lambda pair: pair[1].itemnumber):
            item = outline.item_of.get((row.module, row.iteminstance)) if row.itemtype == "mod" else None
            if item and item not in self.boxes.values():
                self.boxes[row.id] = item
                self.unasked.update([item] * (row.module in RATED))
            elif (
                (item or row.itemtype == "manual") and not row.calculated and row.itemnumber < _FIRST_OUTCOME
            ):
                self.boxes[row.id] = f"grade:{row.id}"

    def grades(self) -> Iterator[tuple[str, str, float, float, float, int]]:
        for _, item, user, grade, graded, _, *own_range in self._grades:
            name, row = self._items[item]
            # A total is out of whatever was graded for this student.
            minimum, maximum = own_range if row.summed else (row.grademin, row.grademax)
            yield str(user), name, float(grade), float(minimum), float(maximum), graded

    def marks(self) -> Iterator[tuple[str, str, int, str, bool, float, float, float]]:
        ranges = {id: (float(row.grademin), float(row.grademax)) for id, (_, row) in self._items.items()}
        for id, item in self.boxes.items():
            yield item, "", 0, self._items[id][0], False, float("nan"), *ranges[id]
        for _, id, user, grade, graded, hidden, *_ in self._grades:
            if id in self.boxes:
                yield self.boxes[id], str(user), graded, "", bool(hidden), float(grade), *ranges[id]

    def exclusions(self) -> Iterator[tuple[str, str, bool]]:
        for _, id, user in self._records["exclusions"]:
            if id in self.boxes and user in self._enrolled:
                yield self.boxes[id], str(user), True
