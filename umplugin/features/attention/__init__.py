"""Who may need the teacher."""

from umplugin.core.catalogue import Analysis
from umplugin.core.entries import EntryKind
from umplugin.core.table import Audience, Table
from umplugin.features.attention.settings import AttentionSettings

SIGNS = Table(
    "signs",
    "signs",
    (
        "user",
        "name",
        "last_seen",
        "engagement",
        "never_came",
        "quiet",
        "usual_gap",
        "signs",
        "silence",
        "unsubmitted",
        "lower_cluster",
    ),
    "What each student's record shows, whatever the time: signs of trouble and work not handed in.",
    grade_columns=("lower_cluster",),
    exported=False,
)
CLASS_PACE = Table(
    "class_pace",
    "signs",
    ("last_busy_day", "first_day"),
    "The last day on which the class was at work, and the first on which the log has any of them.",
    audience=Audience.ANY_TEACHER,
    exported=False,
)
ATTENTION = Table(
    "attention",
    "attention",
    ("user", "rank", "reasons", "name", "flagged", "habit_reason"),
    "Students in order of who may need the teacher most. Only those with reasons are flagged.",
    grade_columns=("habit_reason",),
    order=("rank",),
    named=True,
    rank="rank",
    class_columns=("reasons",),
    translated=("reasons",),
)

CONTACTED = EntryKind("contacted", bool)

ANALYSES = (
    Analysis("signs", "student_signs", uses=("behaviours",)),
    Analysis("attention", "ranking", needs=("signs",), timed=True),
)
SETTINGS = {"attention": AttentionSettings}
FUNCTIONS = ("attention_list",)
