"""What a set of roles may do in a course or an activity, by the rules of Moodle's has_capability()."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

ALLOW, PROHIBIT = 1, -1000
# Teaching, grading, and reading reports.
STAFF_CAPABILITIES = (
    *("moodle/course:manageactivities", "moodle/course:update"),
    *("moodle/grade:viewall", "moodle/grade:edit", "mod/assign:grade", "mod/quiz:grade"),
    *("report/log:view", "report/outline:view", "report/participation:view", "block/umplugin:viewclass"),
)
# Beside mod/NAME:view, which Moodle asks of every activity that defines it.
_OPENING = {"book": "read", "forum": "viewdiscussion", "wiki": "viewpage"}
_HANDING_IN = {
    **{"assign": "submit", "choice": "choose", "data": "writeentry", "feedback": "complete"},
    **{"forum": "replypost", "quiz": "attempt", "scorm": "savetrack", "workshop": "submit"},
}


class Rule(NamedTuple):
    role: int
    capability: str
    permission: int
    # The one activity that it is about, or 0.
    activity: int = 0


def to_open(kind: str) -> set[str]:
    return {f"mod/{kind}:{action}" for action in ("view", _OPENING.get(kind, "view"))}


def to_hand_in(kind: str) -> set[str]:
    return {f"mod/{kind}:{_HANDING_IN[kind]}"} if kind in _HANDING_IN else set()


class Permissions:
    """`rules` are those of one course, from the site's own down."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: dict[tuple[str, int], list[Rule]] = defaultdict(list)
        for rule in rules:
            self._rules[rule.capability, rule.activity].append(rule)

    def allows(self, roles: Collection[int], capability: str, activity: int = 0) -> bool:
        """Some role must be allowed by its nearest rule, and no rule may prohibit any."""
        rules = [*self._rules.get((capability, 0), ()), *self._rules.get((capability, activity), ())]
        own = [rule for rule in rules if rule.role in roles]
        nearest = {rule.role: rule.permission for rule in own}
        return ALLOW in nearest.values() and all(rule.permission != PROHIBIT for rule in own)
