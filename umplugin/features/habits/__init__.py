"""Ways of working. Settings and tables that users know call them behaviours, as their paper does."""

import re

from umplugin.core.actions import LABELS
from umplugin.core.entries import EntryKind
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Analysis, Audience
from umplugin.features.work import JOINED
from umplugin.mining.habits.settings import BehaviourSettings

# Doing these is part of the outcome, so it cannot be a habit that explains the outcome.
ASSESSED = re.compile("quiz|submit|exam(?!ple)|test|feedback|grade|review", re.IGNORECASE)
# They tell a student's place in the class.
_RANKS = ("keeps_up", "hands_in_early")

# A model that a teacher kept, and the one that a course uses: each a `name` and a `model`.
# A kept one that is `removed` can be brought back until the next is removed.
KEPT_MODEL, CHOSEN_MODEL = EntryKind("kept_habits", dict), EntryKind("chosen_habits", dict)
# The grade items `pre` and `post`.
GAIN_TESTS = EntryKind("gain_tests", dict[str, str])

_behaviours = Analysis(
    "behaviours", "clusters", reads=("options.outcome", GAIN_TESTS, CHOSEN_MODEL, JOINED), daily=True
)

STUDY_HABITS = _behaviours.export(
    "study_habits: user weeks_came weeks opened reopened material opened_early handed_in handed_in_early",
    "Each student's habits, over the weeks, material and tasks that 40% of the class used. "
    "Early is before most of the class.",
    audience=Audience.OWNER,
)
HABIT_RESULTS = _behaviours.export(
    "habit_results: habit linked correlation p top top_of bottom bottom_of top_students bottom_students",
    "Each study habit against the outcome: Spearman's correlation, and the mean counts of "
    "the top and the bottom third.",
    grades=True,
)
TERM = _behaviours.table(
    "term_weeks: week active handed_in earlier_active earlier_handed_in",
    "By week of term, here and in the earlier course: the share who came, and the hand-ins a student so far.",
)
BEHAVIOURS = _behaviours.export(
    "behaviours: user cluster score description standing outcome way",
    "Each student's cluster, numbered from 1, and how well they meet its rules, from 0 to 1. "
    "The standing is higher or lower where the cluster's outcomes differ significantly.",
    grade_columns=("standing", "outcome"),
    used=True,
)
FEATURES = _behaviours.export(
    "features: user actions",
    "For each kind of action, its share of a student's actions, and the mean and deviation of "
    "ln(1 + seconds) of the pause after it. For an LMS's log, also the five study habits, from 0 to 1.",
    for_student=lambda row, _: {name: value for name, value in row.items() if name not in _RANKS},
    audience=Audience.OWNER,
)
RULES = _behaviours.export(
    "rules: cluster rule confidence coverage weight",
    "The rules of each cluster, over the columns of `features`. The weight, which scores use, is the "
    "confidence in the course that the rule came from.",
)
CLUSTERS = _behaviours.export(
    "clusters: cluster students description standing p cohen_d way",
    "Each cluster, and its outcomes against those of all other students.",
    grade_columns=("standing", "p", "cohen_d"),
)
HABIT_BASIS = _behaviours.table(
    "habit_basis: earlier_course remark measure no_link p dated is_gain stable linked in_marks",
    "Where the clusters came from, what they were compared on, why they show no link, if so, "
    "whether they are stable enough to show, and the study habits that go with results.",
    audience=Audience.ANY_TEACHER,
    grade_columns=("measure", "no_link", "p", "dated", "linked", "in_marks"),
    class_columns=("p",),
    used=True,
)
HABIT_MODEL = _behaviours.export(
    "habit_model: actions max_pause standings stages study linked term",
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
