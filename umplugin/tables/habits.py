"""Ways of working, and who may need the teacher."""

from umplugin.actions import LABELS
from umplugin.phrases import Phrase, phrase
from umplugin.tables.table import Audience, Table

BEHAVIOURS = Table(
    "behaviours",
    "behaviours",
    ("user", "cluster", "score", "description", "standing", "outcome"),
    "Each student's cluster, numbered from 1, and how well they meet its rules, from 0 to 1. "
    "The standing is higher or lower where the cluster's outcomes differ significantly.",
    people=("user",),
    grade_columns=("standing", "outcome"),
)
FEATURES = Table(
    "features",
    "behaviours",
    ("user", "actions"),
    "For each kind of action, its share of a student's actions, and the mean and deviation of "
    "ln(1 + seconds) of the pause after it.",
    people=("user",),
    audience=Audience.OWNER,
)
RULES = Table(
    "rules",
    "behaviours",
    ("cluster", "rule", "confidence", "coverage", "weight"),
    "The rules of each cluster, over the columns of `features`. The weight, which scores use, is the "
    "confidence in the course that the rule came from.",
)
CLUSTERS = Table(
    "clusters",
    "behaviours",
    ("cluster", "students", "description", "standing", "p", "cohen_d"),
    "Each cluster, and its outcomes against those of all other students.",
    grade_columns=("standing", "p", "cohen_d"),
)
HABIT_BASIS = Table(
    "habit_basis",
    "behaviours",
    ("earlier_course", "remark", "measure", "no_link", "p", "dated", "is_gain"),
    "Where the clusters came from, what they were compared on, and why they show no link, if so.",
    audience=Audience.ANY_TEACHER,
    grade_columns=("measure", "no_link", "p", "dated"),
    exported=False,
    class_columns=("p",),
)
HABIT_MODEL = Table(
    "habit_model",
    "behaviours",
    ("actions", "max_pause", "standings", "stages"),
    "The course's own model. Exported as JSON, it is a file for the setting behaviours.model.",
    grades=True,
)
OWN_HABITS = Table(
    "own_habits",
    "behaviours",
    ("user", "habits", "whole_minutes"),
    "The habits of their cluster that a student has, and whether the log lacks seconds.",
    people=("user",),
    audience=Audience.OWNER,
    exported=False,
)
HINTS = Table(
    "hints",
    "behaviours",
    ("user", "hint", "action"),
    "At most one suggestion for a student, and the kind of action that it is about.",
    people=("user",),
    audience=Audience.OWNER,
    drawn_from_grades=True,
    exported=False,
)
STANDING = Table(
    "standing",
    "standing",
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
    people=("user",),
    grade_columns=("lower_cluster",),
    exported=False,
)
CLASS_PACE = Table(
    "class_pace",
    "standing",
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
    people=("user",),
    grade_columns=("habit_reason",),
    order=("rank",),
    named=True,
    rank="rank",
    class_columns=("reasons",),
    translated=("reasons",),
)

# Kinds of typed entry: a model that a teacher kept, the one that a course uses, its tests, a contact.
KEPT_MODEL, CHOSEN_MODEL, GAIN_TESTS, CONTACTED = "kept_habits", "chosen_habits", "gain_tests", "contacted"


def action_words(action: str) -> Phrase:
    """The kind of action of a column of `features`, worded to follow "more often" or "after"."""
    if action in LABELS:
        return phrase(LABELS[action])
    return phrase("using “%(action)s”", action=action.replace("_", " "))


FLAGGED = Table("flagged", "attention", ("students",), "How many students have reasons.", exported=False)
