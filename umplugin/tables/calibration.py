"""Tables of the calibration against a teacher's labels, and the entries that it reads."""

from umplugin.tables.table import Table

# An entry about a student, whose value is one of LABELS, the most collaborative first.
LABEL = "label"
LABELS = range(1, 10)
# An entry about the course, whose value is the three indicators as they stood when they were adopted.
ADOPTED = "own_metric"

CALIBRATION = Table(
    "calibration",
    "collaboration",
    ("method", "delta", "error_percent", "agreement", "labelled"),
    "Each metric, and the levels, against the teacher's labels: the paper's Δ and E%, and rank correlation.",
)
INDICATOR_USES = Table(
    "indicator_uses",
    "collaboration",
    ("indicator", "addition_1", "addition_2", "addition_3", "chosen"),
    "How much decision trees use each indicator to learn the labels, and the three that are chosen.",
)
OWN_METRIC = Table(
    "own_metric",
    "collaboration",
    ("user", "label", "own_metric"),
    "Each student's label, and their value on the course's own metric.",
    people=("user",),
    class_columns=("own_metric",),
)
