"""Which names of the course's activities, sections and tags a student may still see."""

from typing import Any

from umplugin.core.catalogue import catalogue
from umplugin.core.roster import BARRED_ITEMS, CLOSED_ITEMS, ITEMS
from umplugin.store import Snapshot
from umplugin.views.viewer import Viewer


class VisibleNames:
    """Of what the student could open at the last run and, if the LMS says so, can open now."""

    def __init__(self, snapshot: Snapshot, student: Viewer, stand_in: str) -> None:
        closed = {row["item"] for row in snapshot.rows(CLOSED_ITEMS)}
        closed.update(*(row["items"] for row in snapshot.rows(BARRED_ITEMS, [student.user])))
        now = None if student.openable is None else student.openable | student.unlisted
        items = {
            row["item"]: row["name"]
            for row in snapshot.rows(ITEMS)
            if row["item"] not in closed and (now is None or row["item"].partition(":")[0] in now)
        }
        # An activity can be reached by a link while its section is hidden.
        shown = items.keys() - student.unlisted
        topics = {
            row[table.heading[0]]
            for table in catalogue().values()
            if table.heading
            for row in snapshot.rows(table)
            if not shown.isdisjoint(row[table.heading[1]])
        }
        self._names, self._stand_in = {*items.values(), *topics}, stand_in

    def shown(self, cell: Any) -> Any:
        if isinstance(cell, list):
            return list(map(self.shown, cell))
        return cell if cell in self._names else self._stand_in
