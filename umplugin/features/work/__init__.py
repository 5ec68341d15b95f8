"""Who has handed in what."""

from umplugin.core.entries import EntryKind
from umplugin.core.options import CourseOptions
from umplugin.core.phrases import phrase
from umplugin.core.table import Analysis, Audience, Row

# Each is keyed by a box, and holds for the task that has that box.
# Boxes with the same value are one task, and take no part in the automatic joining.
JOINED = EntryKind("joined", str)
# Whether a task is expected of everyone, whatever the class does.
EXPECTED = EntryKind("expected", bool)
EXCUSED = EntryKind("excused", bool)

# A student's states are a text, with one letter for each row of TASK_LIST.
UNASKED, DONE, LATE, MISSING, DUE, EXCUSE = " dlmwe"
STATES = {DONE: "done", LATE: "late", MISSING: "missing", DUE: "due", EXCUSE: "excused"}
NO_WORK = phrase("No work has been set or handed in yet. This fills with the first deadline or hand-in.")


def _as_the_student_knows(row: Row, _: CourseOptions) -> Row:
    return row | {"states": row["own_states"]}


_work = Analysis("work", "tables", reads=(JOINED, EXPECTED, EXCUSED), timed=True)

TASK_LIST = _work.table(
    "task_list: task name items names urls due estimated optional shunned expected_by_marks "
    "marked in_percent",
    "The tasks in order of time, each with its boxes.",
    audience=Audience.EVERYONE,
    outline_names=("name", "names"),
    translated=("name", "names"),
    grade_columns=("expected_by_marks", "marked"),
    times=("due",),
)
WORK_STATES = _work.table(
    "work_states: user states marked_states own_states marks delays",
    "Each student's state in each task: by hand-ins alone, with marks too, and as they may know it. "
    "With their marks, and by how many seconds each late task was.",
    audience=Audience.OWNER,
    grade_columns=("marked_states", "own_states", "marks"),
    for_student=_as_the_student_knows,
)
WORK_DETAILS = _work.table(
    "work_details: user box due handed_in shut points marked",
    "For each student and task: their box, their times, whether the box is shut, and their "
    "mark's points and time.",
    audience=Audience.OWNER,
    grade_columns=("points", "marked"),
)
TASKS = _work.export(
    "tasks: task name items due asked done late missing excused days_late to_mark lowest "
    "lower median upper highest",
    "For each task, of how many it is asked and how many are in (late ones too), the median days late, how "
    "many wait for a mark, and the quartiles of the marks.",
    times=("due",),
    summed_from=WORK_STATES,
)
WORK = _work.export(
    "work: user task state due handed_in mark points marked name task_name",
    "Each student's state in each task that is asked of them: done, late, missing, due or excused. "
    "The mark is a percentage where the source says what it is out of.",
    audience=Audience.OWNER,
    times=("due", "handed_in", "marked"),
    summed_from=WORK_STATES,
)

FUNCTIONS = ("work_states",)
