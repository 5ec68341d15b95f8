"""The table that codes actions as reading, monitoring or strategy, and the words for each code."""

from dataclasses import dataclass

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.actions import LABELS
from umplugin.core.arrays import Ints
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.habits import action_words

READING = "reading"
QUIZ = "monitoring.quiz"
# An action that is on the home page this often is a source's own word for opening it.
_NEARLY_ALWAYS = 0.95

# A code's class stands before its dot. Pages that only lead somewhere else are left out.
DEFAULT_CODING = {
    "read": READING,
    "download": READING,
    "follow_link": READING,
    "print": READING,
    "read_thread": "reading.forum",
    "view_activity": "reading.activity",
    "submit_quiz": QUIZ,
    "review_quiz": "monitoring.review",
    "view_assignment": "monitoring.assignment",
    "view_feedback": "monitoring.feedback",
    "check_grades": "monitoring.feedback",
    "start_thread": "strategy.post",
    "reply": "strategy.post",
    "submit": "strategy.submit",
    "contribute": "strategy.notes",
    "search": "strategy.search",
    **dict.fromkeys(
        ("view_course", "view_forum", "view_quiz", "attempt_quiz", "edit_post", "view_people", "other"), ""
    ),
}
_LABELS = {
    READING: LABELS["read"],
    "reading.forum": LABELS["read_thread"],
    "reading.activity": LABELS["view_activity"],
    "monitoring": N_("checking their progress"),
    QUIZ: N_("taking a quiz"),
    "monitoring.review": LABELS["review_quiz"],
    "monitoring.assignment": LABELS["view_assignment"],
    "monitoring.feedback": N_("checking grades or feedback"),
    "strategy": N_("posting, handing in or taking notes"),
    "strategy.post": N_("posting in forums"),
    "strategy.submit": LABELS["submit"],
    "strategy.notes": LABELS["contribute"],
    "strategy.search": LABELS["search"],
}


@dataclass(frozen=True)
class Coded:
    """`code` gives each of `inputs.events` a position in `names`, or -1 if it is left out."""

    names: list[str]
    code: Ints


def code_actions(inputs: Inputs) -> Coded:
    """An action that the table does not know is its own code, unless it is a visit to the home page."""
    table = DEFAULT_CODING | inputs.settings.differences.coding
    codes = [table.get(action, action) for action in inputs.actions]
    names = sorted(set(codes) - {""})
    numbers = {name: number for number, name in enumerate(names)}
    events = inputs.events
    code = np.array([numbers.get(name, -1) for name in codes], dtype=np.int32)[events.action]
    unlisted = np.array([action not in table for action in inputs.actions])
    is_home = np.append(inputs.course.items["kind"].to_numpy() == "course", False)
    at_home = is_home[events.item]
    homeward = np.bincount(events.action[at_home], minlength=len(codes)) >= _NEARLY_ALWAYS * np.bincount(
        events.action, minlength=len(codes)
    )
    code[unlisted[events.action] & (at_home | homeward[events.action])] = -1
    return Coded(names, code)


def label(code: str) -> Phrase:
    """Words that fit "more often ___". A source's or a user's own word is quoted."""
    return phrase(_LABELS[code]) if code in _LABELS else action_words(code)
