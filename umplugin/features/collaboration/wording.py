"""The one name that pages use for each level, count and block."""

from umplugin.core.phrases import N_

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
