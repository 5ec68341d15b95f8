"""A student's collaboration level, with the numbers behind it."""

from typing import Any

from umplugin.phrases import Phrase, counted, phrase
from umplugin.tables import Row
from umplugin.tables.collaboration import ASSESSMENT, PERIOD
from umplugin.views import wording
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    rows = view.own(ASSESSMENT)
    if not rows:
        return {"own": None, "reason": view.why(ASSESSMENT)}
    levels = view.team_levels()
    names = view.teammates() if levels else {}
    return {
        **summary(rows[0]),
        "typical": view.rows(PERIOD)[0]["typical"],
        "team": [(names[user], level) for user, level in levels.items()],
    }


def summary(own: Row) -> dict[str, Any]:
    return {
        "own": own,
        "why": _why(own),
        "tip": _tip(own),
        "levels": wording.LEVELS,
        "counts": wording.COUNTS,
    }


def _why(own: Row) -> Phrase:
    if not own["n_msg"]:
        return phrase("You have not posted in the forums yet.")
    messages = counted("%(num)s message", "%(num)s messages", own["n_msg"])
    days = counted("%(num)s day", "%(num)s different days", own["posting_days"])
    if own["n_reply_msg"] is None:
        return phrase("You wrote about %(messages)s on %(days)s.", messages=messages, days=days)
    if not own["n_reply_msg"]:
        return phrase(
            "You wrote %(messages)s on %(days)s; no classmate has replied yet.", messages=messages, days=days
        )
    return counted(
        "You wrote %(messages)s on %(days)s, and got %(num)s reply from a classmate.",
        "You wrote %(messages)s on %(days)s, and got %(num)s replies from classmates.",
        own["n_reply_msg"],
        messages=messages,
        days=days,
    )


def _tip(own: Row) -> Phrase:
    weakest = own["weakest"] or ("n_msg" if own["n_thrd"] else "n_thrd")
    if not own["n_msg"]:
        return phrase("Pick one discussion and add a short reply. A question is enough.")
    if own["level"] == "high":
        return phrase("Answer a classmate whose message has no reply yet.")
    if "reply" in weakest:
        return phrase("End a message with a question, so that classmates have something to answer.")
    if weakest.endswith("thrd"):
        return phrase("Start a discussion about something you are working on or unsure of.")
    return phrase("Post a short message on two or three different days this week.")
