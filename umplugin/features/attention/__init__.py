"""Who may need the teacher."""

from umplugin.core.table import Analysis, Audience
from umplugin.features.attention.settings import AttentionSettings

_attention = Analysis("attention", "ranking", needs=("work",), uses=("behaviours",), timed=True)

CLASS_PACE = _attention.table(
    "class_pace: last_busy_day first_day",
    "The last day on which the class was at work, and the first on which the log has any of them.",
    audience=Audience.ANY_TEACHER,
)
_COLUMNS = "user rank reasons name flagged habit_reason remarks change"
_SHAPE = {"named": True, "rank": "rank"} | dict.fromkeys(
    ("class_columns", "translated"), ("reasons", "remarks")
)
WITHOUT_MARKS = _attention.table(
    f"attention_without_marks: {_COLUMNS}", "The attention list, from hand-ins and activity alone.", **_SHAPE
)
ATTENTION = _attention.export(
    f"attention: {_COLUMNS}",
    "Students in order of who may need the teacher most. Only those with reasons are flagged; remarks are "
    "lesser signs. Against a week ago, the change is new, still or recovered.",
    without_grades=WITHOUT_MARKS,
    **_SHAPE,
)

SETTINGS = {"attention": AttentionSettings}
FUNCTIONS = ("attention_list",)
