"""Which students pass an access restriction, by the rules of Moodle's core_availability.

Negation is pushed down to the conditions, so one that is not understood admits nobody either way.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from umplugin.sources.moodle.people import People

Students = frozenset[int]
NOBODY: Students = frozenset()

_PREVIOUS_ACTIVITY = -1
# The completion states that satisfy each expectation. State 0 is also everybody without a row.
_SATISFYING = {0: (0, 3), 1: (1, 2), 2: (2,), 3: (3,)}

# To PHP, "0" is empty.
_PROFILE_TESTS: dict[str, Callable[[str, str], bool]] = {
    "isequalto": lambda value, wanted: value == wanted,
    "contains": lambda value, wanted: wanted in value,
    "doesnotcontain": lambda value, wanted: wanted in ("", "0") or wanted not in value,
    "startswith": str.startswith,
    "endswith": str.endswith,
    "isempty": lambda value, _: value in ("", "0"),
    "isnotempty": lambda value, _: value not in ("", "0"),
}


@dataclass(frozen=True)
class Place:
    """Where a restriction stands: its activity's grouping, and the last activity before it that completes."""

    grouping: int = 0
    previous: int = 0


def dates_passed(restriction: str, as_of: int) -> list[int]:
    return [date for date in map(int, re.findall(r'"t"\s*:\s*(\d{1,18})', restriction)) if date <= as_of]


def released(restriction: str, as_of: int) -> int:
    """The first date from which it has let anyone in, or 0."""
    starts = (leaf for leaf in re.findall(r"\{[^{}]*\}", restriction) if '">="' in leaf)
    return min(dates_passed("".join(starts), as_of), default=0)


def rests_on_marks(restriction: str) -> bool:
    """Whether it asks for a grade, or for a completion that is a pass or a fail."""
    return bool(re.search(r'"type"\s*:\s*"grade"|"e"\s*:\s*"?[23]', restriction))


class Gate:
    """A `lasting` gate does not close again: it tells who has been able to get in."""

    def __init__(self, people: People, as_of: int, lasting: bool = False) -> None:
        self.lasting = lasting
        self.people = people
        self.everybody = people.students
        self.as_of = as_of

    def admitted(self, restriction: str | None, place: Place) -> Students:
        if not restriction:
            return self.everybody
        try:
            return self._tree(json.loads(restriction), False, place)
        except (ValueError, KeyError, TypeError, RecursionError):
            return NOBODY

    def _tree(self, node: Any, negated: bool, place: Place) -> Students:
        if "type" in node:
            if self.lasting and node["type"] == "date" and (node["d"] == "<") != negated:
                return self.everybody
            meeting = self._meeting(node, place)
            if meeting is None:
                return NOBODY
            return self.everybody - meeting if negated else self.everybody & meeting
        inverts, needs_all = {"&": (0, 1), "|": (0, 0), "!&": (1, 1), "!|": (1, 0)}[node["op"]]
        negated = negated != bool(inverts)
        parts = [self._tree(child, negated, place) for child in node["c"]]
        if not parts or bool(needs_all) != negated:
            return self.everybody.intersection(*parts)
        return NOBODY.union(*parts)

    def _meeting(self, condition: Any, place: Place) -> Students | None:
        match condition:
            case {"type": "date", "d": ">=" | "<" as direction, "t": int(date)}:
                return self.everybody if (self.as_of >= date) == (direction == ">=") else NOBODY
            case {"type": "group"}:
                group = condition.get("id")
                return self._in_any([int(group)] if group else self.people.groups_in(0))
            case {"type": "grouping", "id": int(grouping)}:
                return self._in_any(self.people.groups_in(grouping))
            case {"type": "grouping", "activity": True}:
                return self._in_any(self.people.groups_in(place.grouping))
            case {"type": "grade", "id": int(item)}:
                low, high = condition.get("min", float("-inf")), condition.get("max", float("inf"))
                return frozenset(user for user, share in self._percentages[item] if low <= share < high)
            case {"type": "profile", "op": operator} if operator in _PROFILE_TESTS:
                kind = "sf" if "sf" in condition else "cf"
                if values := self.people.profiles(kind).get(condition[kind]):
                    test, wanted = _PROFILE_TESTS[operator], condition.get("v", "")
                    return frozenset(user for user, value in values.items() if test(value, wanted))
            case {"type": "completion", "cm": activity, "e": expected}:
                wanted = place.previous if int(activity) == _PREVIOUS_ACTIVITY else int(activity)
                if (states := self._states.get(wanted)) is not None:
                    satisfying = _SATISFYING[int(expected)]
                    return frozenset(user for user in self.everybody if states.get(user, 0) in satisfying)
        return None

    def _in_any(self, groups: list[int]) -> Students:
        return NOBODY.union(*map(self.people.members, groups))

    @cached_property
    def _percentages(self) -> dict[int, list[tuple[int, float]]]:
        by_item = defaultdict(list)
        for _, item, user, grade, low, high in self.people.records["grade_ranges"]:
            by_item[item].append((user, (float(grade) - float(low)) * 100 / (float(high) - float(low))))
        return by_item

    @cached_property
    def _states(self) -> dict[int, dict[int, int]]:
        records = self.people.records
        states: dict[int, dict[int, int]] = {row.id: {} for row in records["activities"]}
        for _, activity, user, state in records["completions"]:
            if activity in states:
                states[activity][user] = state
        return states
