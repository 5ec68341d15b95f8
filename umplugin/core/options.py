"""What a teacher may choose for a course. It is stored as one entry."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from umplugin.core.entries import Entry, EntryKind

ARMS = ("assessment", "process", "combined", "none")


@dataclass(frozen=True)
class CourseOptions:
    # Forums whose posts stay out of the collaboration model, so that a new forum counts by default.
    ignored_forums: list[str] = field(default_factory=list)
    # The grouping that holds the teams; "" for the one that the course's forums use.
    grouping: str = ""
    # The grade item that measures doing well; "" for the setting outcome.item.
    outcome: str = ""
    # Show students their level even where under half the class posts.
    show_levels: bool = False
    # Show team members one another's levels.
    team_levels: bool = False
    # Each team's portlet, one of ARMS; the first by default.
    arms: dict[str, str] = field(default_factory=dict)
    # Since when each team has had its arm; `arms_since` for a team that is not listed.
    arm_changes: dict[str, int] = field(default_factory=dict)
    arms_since: int = 0

    def arm_of(self, team: str) -> str:
        return self.arms.get(team, ARMS[0])

    def arm_since(self, team: str) -> int:
        return self.arm_changes.get(team, self.arms_since)


OPTIONS = EntryKind("options", CourseOptions)


def options_from(entries: Iterable[Entry]) -> CourseOptions:
    return next((CourseOptions(**entry.value) for entry in entries if entry.kind == OPTIONS), CourseOptions())
