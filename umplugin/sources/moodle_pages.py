"""What Moodle's pages do, whichever way its data arrives."""

from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from umplugin.core.course import Course

PERSON_LINKS = {
    "profile": "/user/view.php?id={user}&course={course}",
    "message": "/message/index.php?id={user}",
}


def without_automatic_views(course: "Course", click_seconds: float) -> "Course":
    """Marks them as echoes. Newer Moodles log two views of an assignment, and more around a submission.

    Older ones log one, so only time tells which rows come from the same click.
    """
    events = course.events
    if "view_assignment" not in events["action"].cat.categories:
        return course
    echo, user = events["echo"].to_numpy().copy(), events["user"].array.codes
    rows = (~echo).nonzero()[0]
    rows = rows[user[rows].argsort(kind="stable")]
    user, item, time = user[rows], events["item"].array.codes[rows], events["time"].to_numpy()[rows]
    same_click = (user[1:] == user[:-1]) & (item[1:] == item[:-1]) & (time[1:] - time[:-1] <= click_seconds)
    is_view = (events["action"] == "view_assignment").to_numpy()[rows]
    echo[rows[1:][same_click & is_view[1:]]] = echo[rows[:-1][same_click & is_view[:-1] & ~is_view[1:]]] = (
        True
    )
    return replace(course, events=events.assign(echo=echo))
