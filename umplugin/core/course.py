"""The Course bundle: everything that a source knows of one course, and nothing about its LMS.

Ids are strings, with "" for none. Times are whole seconds since the epoch, with 0 for none.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.keys import natural
from umplugin.core.phrases import Phrase

# Each frame's columns, with the value that stands in where a source leaves one out.
COLUMNS: dict[str, dict[str, Any]] = {
    # role: student, staff, or other (former students and deleted users, who still count as peers).
    # suspended is the account's state; enrolled is when the enrolment began.
    # full_name is what privileged viewers get in place of name, where that differs.
    # first_name is "" where the source does not tell it. email comes only from a teacher's own files.
    # finished is when the LMS marked the course complete. unlogged: they could have come before the log's
    # oldest kept row; last_access is then their last visit, if that is known and not in the log.
    # left is when a student's enrolment ends or ended, if the source says; `until` sets their role by it.
    "people": {
        **{"user": "", "name": "", "full_name": "", "role": "student", "suspended": False},
        **{"first_name": "", "email": ""},
        **{"enrolled": 0, "left": 0, "finished": 0, "unlogged": False, "last_access": 0},
    },
    "groups": {"group": "", "name": "", "may_be_team": True},
    "members": {"group": "", "user": ""},
    # Of groups that are shown to nobody. They only decide whom a tutor may see.
    "hidden_members": {"group": "", "user": ""},
    # One row for each group of each grouping.
    "groupings": {"grouping": "", "name": "", "group": ""},
    # In course order. start is the day on which a weekly section begins.
    "sections": {"section": "", "name": "", "parent": "", "start": 0},
    # In course order. item: the course-module id, "CMID:CHAPTER" for a chapter (parent: CMID), else a name.
    # kind: the module (page, forum, quiz, ...), chapter, course for the home page, or "" if unknown.
    # url: from the site's root. open_to: all, some (see `access`) or none, at the as-of time.
    # listed: whether the course page offers it, to those who can open it. by_marks: a mark decides who can.
    # released: the date from which its restrictions, and those of its sections, have let anyone in.
    "items": {
        "item": "",
        "name": "",
        "kind": "",
        "parent": "",
        "section": "",
        "url": "",
        "listed": True,
        "open_to": "all",
        "by_marks": False,
        "released": 0,
    },
    "access": {"item": "", "user": ""},
    # Who can open an item, but do nothing there at the as-of time, as in a closed quiz. No user means
    # everyone.
    "shut": {"item": "", "user": ""},
    # A name of the course's own, in another language; "" stands for any language that is not listed.
    "translations": {"name": "", "language": "", "text": ""},
    "tags": {"item": "", "tag": ""},
    # Neither private nor erased. A thread's first post has no parent; a parent may be absent from the frame.
    # forum is the forum's item, and group the one to which the thread belongs.
    "posts": {"post": "", "parent": "", "thread": "", "forum": "", "group": "", "user": "", "time": 0},
    # In time order, ties as the source gave them; everybody's, staff too. user, action and item are
    # categorical: the codes of user and item are row numbers in `people` and `items` (-1: no item).
    # action is a key of actions.LABELS where the source knows, else the source's own word.
    "events": {"user": "", "time": 0, "action": "other", "item": "", "echo": False},
    # A row with a user overrides the row without; its time may be 0 for no deadline. Whoever has a deadline
    # of their own owes the work even if they can no longer open the item.
    "deadlines": {"item": "", "user": "", "time": 0},
    # One row for each finished attempt or submission, a team's under each member. score is 0 to 1.
    "submissions": {"item": "", "user": "", "time": 0, "score": np.nan},
    # Of whom an item's work is not asked; no user means everyone. excused: it was, but they were let off.
    "exempt": {"item": "", "user": "", "excused": False},
    # For a piece of work. A row without a user says only that the item gets marks. name serves where the
    # item is no activity. hidden: from the student.
    "marks": {
        **{"item": "", "user": "", "time": 0, "name": "", "hidden": False},
        **{"points": np.nan, "minimum": 0.0, "maximum": np.nan},
    },
    # name is the grade item's, "" for the course total.
    "grades": {"user": "", "name": "", "grade": np.nan, "minimum": 0.0, "maximum": np.nan, "time": 0},
    # The relational index: how often an item's tags occur in a person's own messages.
    "mentions": {"user": "", "item": "", "count": 0},
}
# What people do themselves, and all that has a time of its own.
DEEDS = ("events", "posts", "submissions")
DATED = (*DEEDS, "marks", "grades")
_TYPES: dict[type, Any] = {str: "str", int: np.int64, float: np.float64, bool: np.bool_}


@dataclass(frozen=True, eq=False)
class Course:
    """Make one with `build_course`, and treat its frames as read-only."""

    id: str
    name: str
    timezone: str
    as_of: int
    people: pd.DataFrame
    groups: pd.DataFrame
    members: pd.DataFrame
    hidden_members: pd.DataFrame
    groupings: pd.DataFrame
    sections: pd.DataFrame
    items: pd.DataFrame
    access: pd.DataFrame
    shut: pd.DataFrame
    translations: pd.DataFrame
    tags: pd.DataFrame
    posts: pd.DataFrame
    events: pd.DataFrame
    deadlines: pd.DataFrame
    submissions: pd.DataFrame
    exempt: pd.DataFrame
    marks: pd.DataFrame
    grades: pd.DataFrame
    mentions: pd.DataFrame
    start: int = 0
    end: int = 0
    # The LMS's address, for links from static pages.
    site_url: str = ""
    # Paths there of a person's "profile" and of a "message" to them, with {user} and {course} to fill in.
    person_links: Mapping[str, str] = field(default_factory=dict)
    # The grouping whose groups are the teams; with none, every group is one.
    team_grouping: str = ""
    # False where posts come from a log, which names no parent: replies then carry the parent "?".
    replies_known: bool = True
    # True where people are told apart only by address and browser.
    visitors: bool = False
    # False where the source has no log at all, so that no events does not mean no visits.
    has_log: bool = True
    # Likewise for forum posts.
    has_posts: bool = True
    # True where the course total came as words such as Pass and Fail. The grade 0 is then a fail.
    pass_or_fail: bool = False
    # In a course that has enrolments or activity, and yet no students.
    why_no_students: Phrase | None = None
    # Log rows left out, by reason, and remarks for the run's summary (which may name people).
    dropped: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[Phrase, ...] = ()

    @cached_property
    def is_student(self) -> Mask:
        """By row of `people`."""
        return (self.people["role"] == "student").to_numpy()

    @cached_property
    def student_rows(self) -> pd.DataFrame:
        """Of `people`."""
        return self.people[self.is_student]

    @cached_property
    def students(self) -> pd.Index:
        """The students' ids. A student's number in any array is their position here."""
        return pd.Index(self.people["user"][self.is_student], name="user")

    @cached_property
    def student_numbers(self) -> Ints:
        """By row of `people`: the position in `students`, or -1."""
        return np.where(self.is_student, np.cumsum(self.is_student) - 1, -1).astype(np.int32)

    @cached_property
    def barred(self) -> Mask:
        """By student and item: who cannot open what some classmates can."""
        barred = np.repeat([(self.items["open_to"] == "some").to_numpy()], len(self.students), axis=0)
        student = self.students.get_indexer(self.access["user"])
        item = pd.Index(self.items["item"]).get_indexer(self.access["item"])
        barred[student[(student >= 0) & (item >= 0)], item[(student >= 0) & (item >= 0)]] = False
        return barred

    def top_sections(self, items: pd.DataFrame) -> Ints:
        """Rows of `sections`, or -1. A subsection counts as the section that holds it."""
        ids = pd.Index(self.sections["section"])
        parent = ids.get_indexer(self.sections["parent"])
        return np.append(np.where(parent >= 0, parent, np.arange(len(ids))), -1)[
            ids.get_indexer(items["section"])
        ]

    def until(self, time: int) -> "Course":
        """The course with nothing dated after `time`."""
        dated = {name: getattr(self, name) for name in DATED}
        late = {name: frame["time"].to_numpy() > time for name, frame in dated.items()}
        kept = {name: dated[name][~rows].reset_index(drop=True) for name, rows in late.items() if rows.any()}
        return replace(self, as_of=time, people=self._people_at(time), **kept)

    def _people_at(self, time: int) -> pd.DataFrame:
        enrolled, left, finished = (self.people[name].to_numpy() for name in ("enrolled", "left", "finished"))
        if not (left.any() or (np.maximum(enrolled, finished) > time).any()):
            return self.people
        early = self.events["user"].array.codes[self.events["time"].to_numpy() <= time]
        # An enrolment can be younger than its student's visits, as after a restore.
        begun = (enrolled <= time) | (np.bincount(early, minlength=len(left)) > 0)
        role = np.where(begun & ((left == 0) | (left > time)), "student", "other")
        return self.people.assign(
            role=self.people["role"].mask(self.is_student | (left > 0), role),
            finished=np.where(finished > time, 0, finished),
        )


def build_course(
    id: str = "1", name: str = "", timezone: str = "UTC", as_of: int | None = None, **parts: Any
) -> Course:
    """A Course from any of its frames and fields, cut at `as_of` (by default the last thing done).

    Missing frames and columns get their defaults. Someone met only in events or posts is a student if
    no people are given, else `other`. An item met only in events is named by its id, and is closed if
    items are given. The events' user, action and item may be categoricals of strings, which is fastest.
    """
    frames = {frame: completed(frame, parts.pop(frame, None)) for frame in COLUMNS}
    events, posts = frames["events"], frames["posts"]
    if as_of is None:
        as_of = last_deed(frames)
    frames["posts"] = posts = posts[posts["time"] <= as_of].sort_values(
        "time", kind="stable", ignore_index=True
    )
    times = events["time"].to_numpy()
    order = np.argsort(times, kind="stable")[: np.count_nonzero(times <= as_of)]
    user, action, item = (pd.Categorical(events[column])[order] for column in ("user", "action", "item"))

    people = frames["people"]
    role = "student" if people.empty else "other"
    people = _extended("people", people, {*_used(user), *posts["user"].unique()}, role=role)
    ids = people["user"].tolist()
    frames["people"] = people.take(sorted(range(len(ids)), key=lambda row: natural(ids[row])))
    frames["people"].index = pd.RangeIndex(len(ids))
    items = frames["items"]
    frames["items"] = _extended("items", items, set(_used(item)), open_to="all" if items.empty else "none")
    frames["events"] = pd.DataFrame(
        {
            "user": user.set_categories(frames["people"]["user"]),
            "time": times[order],
            "action": action.set_categories(pd.Index(sorted(_used(action)), dtype="str")),
            "item": item.set_categories(frames["items"]["item"]),
            "echo": events["echo"].to_numpy()[order],
        },
        copy=False,
    )
    return Course(id, name or id, timezone, as_of, **frames, **parts).until(as_of)


def last_deed(frames: Mapping[str, pd.DataFrame]) -> int:
    """The time of the last event, post or hand-in."""
    return max(
        (int(frames[name]["time"].to_numpy().max(initial=0)) for name in DEEDS if name in frames), default=0
    )


def cells(frame: pd.DataFrame, *columns: str) -> Iterator[Any]:
    """As tuples of plain values."""
    return zip(*(frame[column].tolist() for column in columns), strict=True)


def completed(name: str, frame: pd.DataFrame | None) -> pd.DataFrame:
    if frame is None:
        return _empty(name, pd.get_option("mode.string_storage")).copy(deep=False)
    columns = {}
    for column, default in COLUMNS[name].items():
        kind = _TYPES[type(default)]
        if column not in frame:
            columns[column] = pd.Series(default, index=pd.RangeIndex(len(frame)), dtype=kind).array
            continue
        values = frame[column]
        if not (name == "events" and isinstance(values.dtype, pd.CategoricalDtype)):
            values = values.astype(kind) if kind == "str" and values.dtype != kind else values
            values = values.fillna(default) if values.hasnans else values
            values = values.astype(kind) if values.dtype != kind else values
        columns[column] = values.array
    return pd.DataFrame(columns, copy=False)


@cache
def _empty(name: str, _storage: str) -> pd.DataFrame:
    return completed(name, pd.DataFrame())


def _used(values: pd.Categorical) -> list[str]:
    counts = np.bincount(values.codes.astype(np.intp) + 1, minlength=len(values.categories) + 1)
    return values.categories[counts[1:] > 0].tolist()


def _extended(name: str, frame: pd.DataFrame, met: set[str], **defaults: str) -> pd.DataFrame:
    """The frame with a row for each id that was met but not listed, and a name on every row."""
    key = next(iter(COLUMNS[name]))
    if missing := sorted(met - {"", *frame[key].tolist()}, key=natural):
        added = completed(name, pd.DataFrame({key: missing, **defaults}))
        frame = pd.concat([frame, added], ignore_index=True)
    return frame.assign(name=frame["name"].where(frame["name"] != "", frame[key]))
