"""What students add to their own model, and the whole of it as a file."""

from umplugin.core.entries import EntryKind
from umplugin.core.phrases import N_

# A student's answers, by question.
CONTEXT = EntryKind("context", dict[str, str])
# Keyed by one of INFERENCES: a student's comment, and the time of the one that a teacher dealt with.
DISPUTE, SETTLED = EntryKind("dispute", str), EntryKind("settled", int)
INFERENCES = {
    "work": N_("Work"),
    "level": N_("Collaboration level"),
    "process": N_("Forum activity"),
    "activity": N_("Time in the course"),
    "habits": N_("Habits"),
    "topics": N_("Reading and topics"),
    "next_items": N_("What to open next"),
}
