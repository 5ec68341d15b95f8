"""Work that a file knows only by name, and the course's activities that it may be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from umplugin.core.course import cells, completed
from umplugin.core.errors import InputError
from umplugin.core.keys import folded
from umplugin.sources.files.labels import where
from umplugin.sources.files.part import CoursePart
from umplugin.sources.files.vocabulary import split_context

_WORK = ("deadlines", "submissions", "marks", "exempt")
_MOSTLY_TIMED = 0.8
_HANDED_IN_TO = ("assign", "quiz")


def with_hand_ins_told_apart(parts: Sequence[CoursePart]) -> list[CoursePart]:
    """A table of users, items and times holds hand-ins, not visits, if most of its items have deadlines."""
    timed = {
        folded(item)
        for part in parts
        if part.names_items
        for item in part.frames.get("deadlines", {"item": ()})["item"]
    }

    def told_apart(part: CoursePart) -> CoursePart:
        events = part.frames.get("events")
        if not timed or events is None or "object" in events or (events["action"] != "other").any():
            return part
        if where(events["item"], lambda item: folded(item) in timed).mean() < _MOSTLY_TIMED:
            return part
        work = completed("submissions", events)
        return replace(part, frames={"submissions": work}, has_ids=False, names_items=True)

    return list(map(told_apart, parts))


def join_work(parts: Sequence[CoursePart]) -> None:
    """Changes the parts' frames to use the activities' ids.

    Other work becomes an item that no page offers.
    """
    if any("sections" in part.frames for part in parts):
        # A backup knows all that a grades download does, with the true times.
        for part in parts:
            if "grades" in part.frames and part.names_items:
                part.frames = {name: frame for name, frame in part.frames.items() if name not in _WORK}
    known = _by_name([part.frames["items"] for part in parts if "items" in part.frames])
    for part in parts:
        frames = {name: part.frames[name] for name in _WORK if name in part.frames and part.names_items}
        names = dict.fromkeys(name for frame in frames.values() for name in frame["item"].unique())
        new = [name for name in names if known.setdefault(folded(name), name) == name]
        for key, frame in frames.items():
            part.frames[key] = frame.assign(
                item=frame["item"].map({name: known[folded(name)] for name in names}).astype("str")
            )
        if new and frames.keys() & {"deadlines", "submissions"}:
            part.frames["items"] = pd.DataFrame({"item": new, "listed": False})


def give_group_deadlines_to_members(parts: Sequence[CoursePart]) -> None:
    """A student's own deadline goes first, then the latest of their groups'."""
    members = [
        (folded(name), user)
        for part in parts
        if "members" in part.frames
        for name, user in cells(
            part.frames["members"].merge(part.frames["groups"].drop_duplicates("group")), "name", "user"
        )
    ]
    for part in parts:
        if "group" in (frame := part.frames.get("deadlines", pd.DataFrame())):
            shared = frame[(frame["group"] != "") & (frame["user"] == "")]
            if unknown := [name for name in shared["group"] if folded(name) not in dict(members)]:
                raise InputError(
                    f"{part.file} has a deadline for the group {unknown[0]!r}, which no file "
                    "lists. Add a table of people with their groups."
                )
            rows = [
                (item, user, time)
                for item, name, time in cells(
                    shared.sort_values("time", ascending=False), "item", "group", "time"
                )
                for group, user in members
                if group == folded(name)
            ]
            own = list(cells(frame.drop(shared.index), "item", "user", "time"))
            part.frames["deadlines"] = completed(
                "deadlines", pd.DataFrame(own + rows, columns=["item", "user", "time"])
            )


def _by_name(frames: list[pd.DataFrame]) -> dict[str, str]:
    """Of several activities with one name, the one that takes work; none if that does not settle it."""
    named: defaultdict[str, dict[str, str]] = defaultdict(dict)
    ids = {}
    for frame in filter(len, frames):
        for item, name, kind in cells(
            frame.assign(name=frame.get("name", frame["item"])), "item", "name", "kind"
        ):
            ids[folded(item)] = item
            for known in (name, split_context(name)[2]):
                named[folded(known)][item] = kind
    found = {}
    for name, kinds in named.items():
        if len(items := [item for item, kind in kinds.items() if kind in _HANDED_IN_TO] or list(kinds)) == 1:
            found[name] = items[0]
    return found | ids
