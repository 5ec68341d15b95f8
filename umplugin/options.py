"""What a teacher may choose for a course. It is stored as one entry."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from umplugin.entries import Entry

KIND = "options"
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
    # When the arms last changed.
    arms_since: int = 0


def options_from(entries: Iterable[Entry]) -> CourseOptions:
    return next((CourseOptions(**entry.value) for entry in entries if entry.kind == KIND), CourseOptions())
