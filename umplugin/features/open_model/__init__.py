"""What students add to their own model, and the whole of it as a file."""

from dataclasses import dataclass

from umplugin.core.entries import EntryKind
from umplugin.core.phrases import N_


@dataclass
class Settlement:
    # The time of the dispute's version that was dealt with, so that a changed one is open again.
    of: int
    answer: str


# Keyed by a part of the questionnaire, each with its own readers: a student's answers, by question.
CONTEXT = EntryKind("context", dict[str, str])
# Keyed by one of INFERENCES: a student's comment, and a teacher's reply to it.
DISPUTE, SETTLED = EntryKind("dispute", str), EntryKind("settled", Settlement)

INFERENCES = {
    "work": N_("Work"),
    "level": N_("Collaboration level"),
    "process": N_("Forum activity"),
    "activity": N_("Time in the course"),
    "habits": N_("Habits"),
    "topics": N_("Reading and topics"),
    "next_items": N_("What to open next"),
}
