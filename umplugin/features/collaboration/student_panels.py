"""One student's collaboration."""

from typing import Any

from umplugin.core.options import ARMS
from umplugin.core.phrases import Phrase, counted, phrase
from umplugin.core.roster import PEOPLE
from umplugin.core.table import Row
from umplugin.features.collaboration import ASSESSMENT, PERIOD, wording
from umplugin.features.collaboration.weeks import counts_of, forum_series, forum_weeks
from umplugin.features.habits import HINTS
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, STUDENT_BLOCK, panel
from umplugin.views.view import View


@panel({ONE_STUDENT: 40, MY_MODEL: 40})
def own_assessment(view: View) -> dict[str, Any] | None:
    """A student's collaboration level, with the numbers behind it."""
    if not (rows := view.own(ASSESSMENT)):
        return None
    levels = {row["user"]: row["level"] for row in view.about_team(ASSESSMENT) if row["level"]}
    names = view.teammates() if levels else {}
    return {
        **summary(view, rows[0]),
        "typical": view.rows(PERIOD)[0]["typical"],
        "team": [(names[user], level) for user, level in levels.items()],
    }


def summary(view: View, own: Row) -> dict[str, Any]:
    return {
        "own": own,
        "why": _in_some_forums(own) if view.options.ignored_forums else _why(own),
        "tip": _tip(own),
        "levels": wording.LEVELS,
        "counts": wording.COUNTS,
    }


def _in_some_forums(own: Row) -> Phrase:
    if not own["n_msg"]:
        return phrase("Only some of the forums count here, and you have not posted in those yet.")
    return phrase("%(counts)s Only some of the forums count here.", counts=_why(own))


def _why(own: Row) -> Phrase:
    # Half the indicators concern discussions, so only replying holds a level down however much is posted.
    if own["level"] in ("low", "medium") and own["n_msg"] > 0 and not own["n_thrd"]:
        return phrase(
            "%(counts)s Starting discussions counts too, and you have not started one yet.",
            counts=_counts(own),
        )
    return _counts(own)


def _counts(own: Row) -> Phrase:
    if not own["n_msg"]:
        return phrase("You have not posted in the forums yet.")
    posts = counted("%(num)s post", "%(num)s posts", own["n_msg"])
    days = counted("%(num)s day", "%(num)s different days", own["posting_days"])
    if own["n_reply_msg"] is None:
        return phrase("You wrote about %(posts)s on %(days)s.", posts=posts, days=days)
    if not own["n_reply_msg"]:
        return phrase(
            "You wrote %(posts)s on %(days)s; no classmate has replied yet.", posts=posts, days=days
        )
    return counted(
        "You wrote %(posts)s on %(days)s, and got %(num)s reply from a classmate.",
        "You wrote %(posts)s on %(days)s, and got %(num)s replies from classmates.",
        own["n_reply_msg"],
        posts=posts,
        days=days,
    )


def _tip(own: Row) -> Phrase:
    weakest = (own["weakest"] or "n_msg") if own["n_thrd"] else "n_thrd"
    if not own["n_msg"]:
        return phrase("Pick one discussion and add a short reply. A question is enough.")
    if own["level"] == "high":
        return phrase("Answer a classmate whose post has no reply yet.")
    if "reply" in weakest:
        return phrase("End a post with a question, so that classmates have something to answer.")
    if weakest.endswith("thrd"):
        return phrase("Start a discussion about something you are working on or unsure of.")
    return phrase("Write a short post on two or three different days this week.")


@panel({ONE_STUDENT: 50, MY_MODEL: 50})
def own_process(view: View) -> dict[str, Any] | None:
    """A student's four forum counts, week by week."""
    rows = view.own(ASSESSMENT)
    if not (rows and rows[0]["n_msg"]):
        return None
    return {"process": process(view, rows[0]), "weeks": forum_weeks(view)}


def process(view: View, own: Row) -> list[Row]:
    weeks, rows = forum_weeks(view), counts_of(view, [view.subject])
    return [
        {"label": label, "total": own[count], "series": forum_series(weeks, rows, count)}
        for count, label in wording.COUNTS.items()
        if own[count] is not None
    ]


@panel({STUDENT_BLOCK: 10})
def level_brief(view: View) -> dict[str, Any] | None:
    """The collaboration part of the student's portlet, as the teacher chose it for their team."""
    arm = view.options.arm_of(view.own(PEOPLE)[0]["team"]) if view.options.arms else ARMS[0]
    rows = view.own(ASSESSMENT)
    if arm == "none" or not rows:
        return None
    return {
        **summary(view, rows[0]),
        # The block has room for one thing to try. A study tip takes the place, unless the level is low.
        "has_tip": arm != "process" and (rows[0]["level"] == "low" or not view.own(HINTS)),
        "assessment": arm != "process",
        "process": process(view, rows[0]) if arm != "assessment" else [],
    }
