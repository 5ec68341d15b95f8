"""How courses and students stand, across courses."""

from umplugin.core.days import WEEK
from umplugin.core.table import Analysis, Table

# A course whose class has been away for longer is over, which no break between terms' weeks would make it.
OVER_AFTER = 4 * WEEK
# An earlier contact was about something else.
CONTACT_COUNTS_FOR = 4 * WEEK

_campus = Analysis("campus", "standings", uses=("work", "attention"), always=True, timed=True)

STANDINGS = _campus.table(
    "standings: user name full_name running came came_before missing flagged marked_missing marked_flagged",
    "For each student: whether the course is running, whether they came in the last 7 days and in the 7 "
    "before, how many tasks they miss, and whether they are flagged, without marks and with.",
    facts=True,
    grade_columns=("marked_missing", "marked_flagged"),
)


# These belong to no one course.
ACROSS = {
    "courses": Table(
        "courses",
        "",
        (
            *("course", "name", "running", "students", "active", "active_before"),
            *("owing", "missing", "flagged", "contacted", "as_of"),
        ),
        "Across courses: each one's students, how many came in the last 7 days and in the 7 before, how many "
        "miss work and how many tasks that is, and how many are flagged, and contacted within 4 weeks.",
    ),
    "students_across": Table(
        "students_across",
        "",
        ("user", "name", "courses", "flagged", "missing", "flagged_in"),
        "Across running courses: in how many each student is and is flagged, and how many tasks they miss.",
        named=True,
    ),
}
