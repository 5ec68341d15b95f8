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
    # The LMS has frozen the course, so nothing is written.
    frozen: bool = False
    # Whether the viewer gets people's full names, where the site shows others a shorter one.
    full_names: bool = False
    # Whether the LMS sends messages to several students as this teacher.
    sends: bool = False
    lang: str = "en"
    # The language of the course's own names; "" for the course's.
    names_in: str = ""
    # For dates on pages; "" for the course's.
    timezone: str = ""
    # The course modules that the viewer can open at this moment, if the LMS says.
    openable: frozenset[str] | None = None
    # Those that they can open too, though the course page does not offer them.
    unlisted: frozenset[str] = frozenset()

    @property
    def may_write(self) -> bool:
        return not (self.logged_in_as or self.frozen)


def owner(lang: str = "en") -> Viewer:
    """Whoever can read the store's folder, as the commands' user can."""
    return Viewer("", "teacher", groups=None, grades=True, lang=lang, names_in="" if lang == "en" else lang)
