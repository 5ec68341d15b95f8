"""When activities open, are due and close, for each student."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.availability import NOBODY
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.records import DATED, OVERRIDDEN, frame

_UNCHANGED = -1


class Dates(NamedTuple):
    """0 for none."""

    opens: int
    due: int
    closes: int

    def include(self, time: int) -> bool:
        return self.opens <= time and not 0 < self.closes < time


def date_frames(outline: Outline) -> dict[str, Any]:
    records, students = outline.records, outline.people.students
    # Nothing is handed in to these, or nobody may know by whom.
    unowed = {
        outline.item_of.get(("assign", row.id))
        for row in records["assignments"]
        if row.blind or row.nosubmissions
    }
    deadlines, shut = [], []
    for item, usual, personal in _with_expected(outline):
        if item not in unowed:
            deadlines += [(item, "", usual.due)] * bool(usual.due)
            # Whoever could open it until lately is named, since they owe it all the same.
            shut_out = outline.asked.get(item, NOBODY) - outline.admitted[item]
            for user in sorted(students & (personal.keys() | shut_out)):
                due = personal.get(user, usual).due
                if due != usual.due or (due and user in shut_out):
                    deadlines.append((item, str(user), due))
        if personal:
            out = (user for user in students if not personal.get(user, usual).include(records.as_of))
            shut += [(item, str(user)) for user in sorted(out)]
        elif not usual.include(records.as_of):
            shut.append((item, ""))
    return {"deadlines": frame("item user time", deadlines), "shut": frame("item user", shut)}


def by_instance(rows: Rows) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.instance].append(row)
    return grouped


def _with_expected(outline: Outline) -> Iterator[tuple[str, Dates, dict[int, Dates]]]:
    """The date by which completion is expected serves where an activity has no deadline."""
    # A survey's answers may be anonymous.
    surveys = {item for (kind, _), item in outline.item_of.items() if kind == "feedback"}
    expected = {
        item: row.expected for row in outline.records["activities"] if (item := str(row.id)) not in surveys
    }
    for item, usual, personal in _dates(outline):
        due = expected.pop(item, 0)
        yield item, usual._replace(due=usual.due or due), personal
    yield from (
        (item, Dates(0, due, 0), {}) for item, due in expected.items() if due and item in outline.admitted
    )


def _dates(outline: Outline) -> Iterator[tuple[str, Dates, dict[int, Dates]]]:
    """Each item, with its usual dates and those of the students who have their own."""
    records, people = outline.records, outline.people
    for kind in filter(outline.kinds_used.__contains__, DATED):
        overrides = by_instance(records[f"overrides/{kind}"] if kind in OVERRIDDEN else [])
        extensions = by_instance(records["extensions"] if kind == "assign" else [])
        for row in records[f"dates/{kind}"]:
            if item := outline.item_of.get((kind, row.id)):
                usual = Dates(row.opens, row.due, row.closes)
                personal = _relative(people, usual) if kind == "assign" else {}
                for user, changes in _overrides(people, overrides[row.id], kind == "assign").items():
                    personal[user] = personal.get(user, usual)._replace(**changes)
                for extension in extensions[row.id]:
                    own = personal.get(extension.userid, usual)
                    closes = own.closes and max(own.closes, extension.due)
                    personal[extension.userid] = own._replace(due=extension.due, closes=closes)
                yield item, usual, personal


def _relative(people: People, usual: Dates) -> dict[int, Dates]:
    course = people.records.course
    if not (usual.due and course.relativedatesmode):
        return {}
    return {
        user: usual._replace(due=usual.due + max(0, began - course.startdate))
        for user, began in people.began.items()
    }


def _overrides(people: People, rows: Rows, by_priority: bool) -> dict[int, dict[str, int]]:
    """A user's own beats their groups': the first group's in an assignment, else the most generous."""
    of_groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.priority):
        for user in () if row.userid else people.members(row.groupid):
            of_groups[user].append(_changes(row))
    chosen = {
        user: offers[0] if by_priority else _most_generous(offers) for user, offers in of_groups.items()
    }
    return chosen | {row.userid: chosen.get(row.userid, {}) | _changes(row) for row in rows if row.userid}


def _changes(row: Any) -> dict[str, int]:
    return {name: time for name in Dates._fields if (time := getattr(row, name)) != _UNCHANGED}


def _most_generous(offers: list[dict[str, int]]) -> dict[str, int]:
    times = {name: [offer[name] for offer in offers if name in offer] for name in Dates._fields}
    return {
        name: min(each) if name == "opens" else max(each, key=lambda time: time or inf)
        for name, each in times.items()
        if each
    }
