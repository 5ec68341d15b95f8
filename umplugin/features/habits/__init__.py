"""Ways of working. Settings and tables that users know call them behaviours, as their paper does."""

from umplugin.core.actions import LABELS
from umplugin.core.entries import EntryKind
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Analysis, Audience
from umplugin.mining.habits.settings import BehaviourSettings

# A model that a teacher kept, and the one that a course uses: each a `name` and a `model`.
KEPT_MODEL, CHOSEN_MODEL = EntryKind("kept_habits", dict), EntryKind("chosen_habits", dict)
# The grade items `pre` and `post`.
GAIN_TESTS = EntryKind("gain_tests", dict[str, str])

_behaviours = Analysis("behaviours", "clusters", reads=("options.outcome", GAIN_TESTS, CHOSEN_MODEL))

BEHAVIOURS = _behaviours.export(
    "behaviours: user cluster score description standing outcome",
    "Each student's cluster, numbered from 1, and how well they meet its rules, from 0 to 1. "
    "The standing is higher or lower where the cluster's outcomes differ significantly.",
    grade_columns=("standing", "outcome"),
)
FEATURES = _behaviours.export(
    "features: user actions",
    "For each kind of action, its share of a student's actions, and the mean and deviation of "
    "ln(1 + seconds) of the pause after it.",
    audience=Audience.OWNER,
)
RULES = _behaviours.export(
    "rules: cluster rule confidence coverage weight",
    "The rules of each cluster, over the columns of `features`. The weight, which scores use, is the "
    "confidence in the course that the rule came from.",
)
CLUSTERS = _behaviours.export(
    "clusters: cluster students description standing p cohen_d",
    "Each cluster, and its outcomes against those of all other students.",
    grade_columns=("standing", "p", "cohen_d"),
)
HABIT_BASIS = _behaviours.table(
    "habit_basis: earlier_course remark measure no_link p dated is_gain",
    "Where the clusters came from, what they were compared on, and why they show no link, if so.",
    audience=Audience.ANY_TEACHER,
    grade_columns=("measure", "no_link", "p", "dated"),
    class_columns=("p",),
)
HABIT_MODEL = _behaviours.export(
    "habit_model: actions max_pause standings stages",
    "The course's own model. Exported as JSON, it is a file for the setting behaviours.model.",
    grades=True,
)
OWN_HABITS = _behaviours.table(
    "own_habits: user habits whole_minutes",
    "The habits of their cluster that a student has, and whether the log lacks seconds.",
    audience=Audience.OWNER,
)
HINTS = _behaviours.table(
    "hints: user hint action",
    "At most one suggestion for a student, and the kind of action that it is about.",
    audience=Audience.OWNER,
    drawn_from_grades=True,
)


SETTINGS = {"behaviours": BehaviourSettings}
FUNCTIONS = (
    "umplugin.mining.habits.estimators.GeneticKMeans",
    "HabitClassifier",
    "umplugin.mining.habits.estimators.RuleClassifier",
    "behaviour_features",
    "evaluate_behaviours",
    "find_rules",
)


def action_words(action: str) -> Phrase:
    """The kind of action of a column of `features`, worded to follow "more often" or "after"."""
    if action in LABELS:
        return phrase(LABELS[action])
    return phrase("using “%(action)s”", action=action.replace("_", " "))
