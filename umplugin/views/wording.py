"""The one name that pages use for each level, count, block and inference."""

from umplugin.phrases import N_

LEVELS = {"low": N_("Low"), "medium": N_("Medium"), "high": N_("High")}
COUNTS = {
    "n_msg": N_("Posts written"),
    "n_thrd": N_("Discussions started"),
    "n_reply_msg": N_("Replies received"),
    "n_reply_thrd": N_("Replies in own discussions"),
}
ARMS = {
    "assessment": N_("Level only"),
    "process": N_("Weekly counts only"),
    "combined": N_("Level and weekly counts"),
    "none": N_("Nothing about collaboration"),
}
# What a student can dispute.
INFERENCES = {
    "level": N_("Collaboration level"),
    "process": N_("Forum activity"),
    "activity": N_("Time in the course"),
    "habits": N_("Habits"),
    "topics": N_("Reading and topics"),
    "next_items": N_("What to open next"),
}
