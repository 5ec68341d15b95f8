"""What one file says of a course, and what a reader needs to know to read it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from umplugin.core.phrases import Phrase
from umplugin.settings import Settings

# The time of a mark whose file does not say when it was given. No as-of time that is asked for reaches it.
UNDATED = 1 << 40


@dataclass(frozen=True)
class Reading:
    settings: Settings
    # The zone of times that carry no offset.
    zone: str
    course: str | None = None
    as_of: int | None = None
    # What to call a course that no file names.
    name: str = ""


@dataclass
class Person:
    name: str = ""
    email: str = ""
    # As the file states it; "" where it does not.
    role: str = ""
    # Why the person's deeds show them to be staff.
    staff_sign: str = ""
    suspended: bool = False
    enrolled: int = 0
    left: int = 0
    finished: int = 0
    first_name: str = ""


@dataclass
class CoursePart:
    file: str
    # Named as in a Course. Events are oldest first, and may have two more columns: `dropped`, the reason
    # to leave a row out, and `object`, the id of a new post or thread. Posts may have `withheld`.
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    # False where the keys of `people` may be names, to be looked up among the other files' people.
    has_ids: bool = True
    # Whether its items are names, to be looked up among the other files' activities.
    names_items: bool = False
    # Whether those whom no other file knows are students all the same.
    adds_people: bool = True
    # Whether the file lists every student, so that nobody else is one.
    is_roster: bool = False
    # Whether it counts as such beside a log, if no other file does and it leaves out hardly anyone.
    may_be_roster: bool = False
    # Whether it is an LMS's own log, which holds visitors and former students beside the class.
    has_outsiders: bool = False
    # Whether it is what earlier files gave, which only adds to what these say.
    is_earlier: bool = False
    # Those whose rows were left out, since they share a name.
    namesakes: set[str] = field(default_factory=set)
    # Whether times were read from a clock in `Reading.zone`.
    clock_times: bool = False
    # Fields of the Course, such as id and name.
    course: dict[str, Any] = field(default_factory=dict)
    # When the course was reset, and the reset with which it began anew, if the file alone can tell.
    resets: list[int] = field(default_factory=list)
    reset: int | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[Phrase] = field(default_factory=list)
