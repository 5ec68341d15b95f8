"""Who is looking, as the LMS vouches for them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Viewer:
    """Every right must be granted: the defaults show nobody and no grades."""

    user: str
    role: Literal["teacher", "student"]
    # The groups that a teacher is limited to; None for the whole class.
    groups: frozenset[str] | None = frozenset()
    grades: bool = False
    # Whether a teacher may change what holds for the whole course.
    configure: bool = False
    # Somebody else is at the keyboard: nothing is written and no private answer is shown.
    logged_in_as: bool = False
    lang: str = "en"
    # For dates on pages; "" for the course's.
    timezone: str = ""
    # The course modules that the viewer can open at this moment, if the LMS says.
    openable: frozenset[str] | None = None


def owner(lang: str = "en") -> Viewer:
    """Whoever can read the store's folder, as the commands' user can."""
    return Viewer("", "teacher", groups=None, grades=True, lang=lang)
