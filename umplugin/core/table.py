"""An analysis and its tables: what each holds, and who may see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from umplugin.core.entries import Entry
from umplugin.core.options import CourseOptions
from umplugin.core.phrases import Phrase

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = dict[str, Any]


class Audience(Enum):
    # Rows that name people: teachers who may see all of them. Other rows: teachers of the whole class.
    TEACHERS = "teachers"
    # As TEACHERS, and a student sees the rows whose first people column is their own.
    OWNER = "owner"
    # Rows that say nothing of any person or group, such as the course's activities: every teacher.
    ANY_TEACHER = "any teacher"
    # Students too. Only for figures drawn from at least `pages.min_class` students, or from none.
    EVERYONE = "everyone"


@dataclass(frozen=True)
class Table:
    """Cells are anything that JSON holds, lists and phrases included. NaN is stored as null.

    Rows come back by person, and otherwise as the analysis gave them.
    """

    name: str
    analysis: str
    columns: tuple[str, ...]
    about: str
    # Columns that hold a user id; by default `user`. Rows are stored, fetched and erased by the first.
    people: tuple[str, ...] = ()
    # The column that holds a group's id, in a table of figures about groups.
    group: str = ""
    audience: Audience = Audience.TEACHERS
    # Whether rows show a grade, or a grouping by grade.
    grades: bool = False
    # Whether rows hint at such a grouping: a student sees their own, but a teacher needs to see grades.
    drawn_from_grades: bool = False
    # Columns that only teachers who may see all grades get; others find None there.
    grade_columns: tuple[str, ...] = ()
    # What such a viewer gets in this table's place, where grades shape its every row.
    without_grades: "Table | None" = None
    # Columns that describe the rest of the class. A teacher who is limited to some groups finds None there,
    # or each phrase's `narrow` wording.
    class_columns: tuple[str, ...] = ()
    # The column that numbers the students in order. For such a teacher, it counts among their own.
    rank: str = ""
    # Whether the column `name` is that of the first person, which some viewers get in full.
    named: bool = False
    # Columns with names of the course's own, which the viewer gets in their language.
    translated: tuple[str, ...] = ()
    # Columns with a name from the course's outline, or a list of them, which may now be hidden from a
    # student.
    outline_names: tuple[str, ...] = ()
    # Columns of epoch seconds, which an export writes as ISO 8601.
    times: tuple[str, ...] = ()
    # The columns with a name, and with the items under it: a student sees the name while they can open one.
    heading: tuple[str, ...] = ()
    # The column with an item that a student must be able to open now, or the row is not shown.
    openable: str = ""
    # Takes out of a student's own row what the course's options do not show them.
    for_student: "Callable[[Row, CourseOptions], Row] | None" = None
    # What teammates see of one another, where the options allow.
    team_columns: tuple[str, ...] = ()
    # Whether `export` offers it; the others only feed pages.
    exported: bool = True
    # Facts are scalars about a `user`, in an SQL table of their own. Dates choose among them by `time`.
    facts: bool = False
    # Rows are summed from this table, for the students and dates in view and under its rights, by the
    # function of this one's name in the feature's `totals.py`. Stored rows, if any, serve for the whole
    # course.
    summed_from: "Table | None" = None
    # Whether that function reads typed entries too, which change between runs.
    typed: bool = False
    # Whether a timed analysis reads it, which then needs it from the store when it runs without this one.
    used: bool = False

    def __post_init__(self) -> None:
        if "user" in self.columns and not self.people:
            object.__setattr__(self, "people", ("user",))

    @property
    def has_name(self) -> bool:
        """Whether the column `name` is the first person's. A total takes it from the people in view."""
        return self.named or bool(self.summed_from and {"user", "name"} <= set(self.columns))

    @property
    def follows_dates(self) -> bool:
        return bool(self.summed_from and self.summed_from.facts and self.summed_from.times)

    @property
    def covers_class(self) -> bool:
        """Whether rows are about everybody at once, so that they cannot be narrowed to some groups."""
        return not (self.people or self.group) and self.audience in (Audience.TEACHERS, Audience.OWNER)


@dataclass(frozen=True)
class Analysis:
    name: str
    # In the feature's folder. Its `analyse` returns tables, or raises Unavailable.
    module: str
    # The analyses whose tables it cannot do without, and those whose tables it takes if they run.
    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    # The kinds of entry that it reads, and "options.NAME" for each course option.
    reads: tuple[str, ...] = ()
    # Pages depend on it, so `run.analyses` cannot leave it out.
    always: bool = False
    # Only such a one may use the as-of time. Its module has `unchanged_until`.
    timed: bool = False
    # On a site, it rests on whole days: what was done since midnight is left out, so hourly runs can skip it.
    daily: bool = False

    def table(self, layout: str, about: str, **more: Any) -> Table:
        """One that only feeds pages. The layout is its name, a colon, and its columns."""
        name, *columns = layout.replace(":", " ").split()
        return Table(name, self.name, tuple(columns), about, **{"exported": False, **more})

    def export(self, layout: str, about: str, **more: Any) -> Table:
        return self.table(layout, about, exported=True, **more)


class Reader(NamedTuple):
    """What a total is summed through. `select` takes a table of facts, and a query that calls it `facts`."""

    rows: Callable[[Table], list[Row]]
    select: Callable[[Table, str], list[Row]]
    entries: Callable[[str], list[Entry]] = lambda kind: []


# A phrase in place of a frame says why the table is unavailable. A frame may have further columns.
Results: TypeAlias = Mapping[Table, "pd.DataFrame | Phrase"]
