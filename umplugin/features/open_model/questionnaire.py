"""The context part of the open model: what a student may tell their team or their teachers."""

from dataclasses import dataclass

from umplugin.core.entries import Readers
from umplugin.core.phrases import N_

LONGEST_ANSWER = 500


@dataclass(frozen=True)
class Questions:
    title: str
    # By the keys under which answers are stored.
    questions: dict[str, str]


PARTS = {
    "personal": Questions(
        N_("Personal"),
        {
            "about": N_("What would you like others to know about you?"),
            "languages": N_("Languages you work in"),
        },
    ),
    "academic": Questions(
        N_("Academic"),
        {
            "background": N_("What you have studied before"),
            "other_courses": N_("Other courses you are taking"),
        },
    ),
    "work": Questions(
        N_("Work"),
        {
            "commitments": N_("Job or other commitments"),
            "experience": N_("Experience you can bring to a team"),
        },
    ),
    "study": Questions(
        N_("Study preferences"),
        {"availability": N_("When you usually study"), "teamwork": N_("How you like to work with others")},
    ),
}
QUESTIONS = {key: question for part in PARTS.values() for key, question in part.questions.items()}
READERS: dict[Readers, str] = {
    "nobody": N_("Only me"),
    "team": N_("My team"),
    "teachers": N_("My teachers"),
    "team and teachers": N_("My team and my teachers"),
}
