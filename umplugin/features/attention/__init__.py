"""Who may need the teacher."""

from umplugin.core.entries import EntryKind
from umplugin.core.table import Analysis, Audience
from umplugin.features.attention.settings import AttentionSettings

CONTACTED = EntryKind("contacted", bool)

_signs = Analysis("signs", "student_signs", uses=("behaviours",))
_attention = Analysis("attention", "ranking", needs=("signs",), timed=True)

SIGNS = _signs.table(
    "signs: user name last_seen engagement never_came quiet usual_gap signs silence unsubmitted "
    "lower_cluster",
    "What each student's record shows, whatever the time: signs of trouble and work not handed in.",
    grade_columns=("lower_cluster",),
)
CLASS_PACE = _signs.table(
    "class_pace: last_busy_day first_day",
    "The last day on which the class was at work, and the first on which the log has any of them.",
    audience=Audience.ANY_TEACHER,
)
ATTENTION = _attention.export(
    "attention: user rank reasons name flagged habit_reason",
    "Students in order of who may need the teacher most. Only those with reasons are flagged.",
    grade_columns=("habit_reason",),
    named=True,
    rank="rank",
    class_columns=("reasons",),
    translated=("reasons",),
)


SETTINGS = {"attention": AttentionSettings}
FUNCTIONS = ("attention_list",)
