"""Makes one Course of what several files say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from umplugin.core.course import COLUMNS, DEEDS, Course, build_course, cells, completed, last_deed
from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.sources.current_run import current_run, reset_that_counts
from umplugin.sources.files.clocks import is_ahead
from umplugin.sources.files.identities import join_people
from umplugin.sources.files.labels import labelled, relabel, where
from umplugin.sources.files.named_work import (
    give_group_deadlines_to_members,
    join_work,
    with_hand_ins_told_apart,
)
from umplugin.sources.files.overlap import merge_events
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.threads import logged_posts, merge_posts, place_in_forums
from umplugin.sources.moodle.events import BEFORE_RESET
from umplugin.sources.moodle_pages import without_automatic_views

_NAMELESS = N_("by nobody whom the file names")
_APPROXIMATE = phrase(
    "Counts of discussions and posts come from the log and are approximate. "
    "Add each forum's export (discussion.csv) for exact counts and for who replied to whom."
)
_NO_THREADS = phrase(
    "No post starts a discussion. If those whose parent is absent do, as in Canvas, "
    "set files.absent_parent_starts_thread."
)
_NO_STUDENTS = phrase(
    "Everyone in the files is staff, has left or is not on the roster. To correct this, set files.students."
)
# What makes a row of each frame the same row in another file.
_KEYS = {"items": ["item"], "groups": ["group"], "sections": ["section"], "grades": ["user", "name"]}
_KEYS["deadlines"] = ["item", "user"]


def combine(
    parts: Sequence[CoursePart], reading: Reading, timezone: str, notes: Sequence[Phrase] = ()
) -> Course:
    # A file that describes the course itself has the first word.
    parts = sorted(parts, key=lambda part: ("sections" not in part.frames, not part.has_ids))
    parts = _one_kind_of_person(with_hand_ins_told_apart(parts))
    logs = [part for part in parts if "events" in part.frames]
    exports = [part for part in parts if "posts" in part.frames]
    handed_in = [part for part in parts if len(part.frames.get("submissions", ()))]
    if not (logs or exports or handed_in):
        later = ", or give a later --as-of" if reading.as_of else ""
        raise InputError(f"The files hold neither events nor posts. Add a log or a forum export{later}.")
    fields: dict[str, Any] = {"id": reading.course or "1", "has_log": bool(logs)}
    fields["name"] = reading.name or (logs or exports or handed_in)[0].file
    for part in reversed(parts):
        fields |= part.course
    _name_items_alike(logs)
    join_work(parts)
    _leave_out_the_future(parts)
    reset = _reset_of(logs)
    _forget_those_before(reset, logs)
    people, remarks = join_people(parts, reading.settings.files)
    give_group_deadlines_to_members(parts)
    notes = [*notes, *(note for part in parts for note in part.notes), *remarks]
    names = set(COLUMNS) - {"people", "events", "posts"}
    frames = {name: _stacked(name, parts) for name in names if any(name in part.frames for part in parts)}
    frames["people"] = pd.DataFrame([{"user": user, **vars(person)} for user, person in people.items()])
    dropped = sum((part.dropped for part in parts), Counter[str]())
    if logs:
        frames["events"] = _own_events(logs, reset, dropped)
    # Only Moodle's own logs tell posts from other events.
    moodle_log = any("object" in part.frames["events"] for part in logs)
    logged = logged_posts(frames["events"]) if moodle_log else pd.DataFrame()
    fields["has_posts"] = bool(exports) or moodle_log
    if exports:
        posts = merge_posts(exports, reading.settings.files.absent_parent_starts_thread)
        notes += place_in_forums(posts, logged, frames["items"]) if len(logged) else []
        notes += [_NO_THREADS] if len(posts) and (posts["parent"] != "").all() else []
        frames["posts"] = posts[~posts["withheld"]]
    elif len(logged):
        frames["posts"], fields["replies_known"] = logged, False
        notes.append(_APPROXIMATE)
    if logs:
        frames["submissions"] = _with_logged_hand_ins(frames, moodle_log, parts[0])
    _spare_namesakes(frames, parts)
    made = fields.pop("as_of", 0)
    as_of = reading.as_of or last_deed(frames) or made
    if reading.as_of is None:
        # Final grades come after the last event, which is otherwise where the course is cut.
        for name in frames.keys() & {"grades", "marks"}:
            frames[name]["time"] = frames[name]["time"].clip(upper=as_of)
    course = build_course(
        timezone=timezone, as_of=as_of, dropped=dict(dropped), notes=tuple(notes), **fields, **frames
    )
    if not course.as_of:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items()) or "none"
        raise InputError(f"The files hold no event or post to analyse (rows left out: {reasons}). Add a log.")
    # A table that states its students is taken at its word.
    course = (
        course
        if any(part.is_roster and not part.frames.keys() & {"grades", "sections"} for part in parts)
        else current_run(course)
    )
    course = without_automatic_views(course, reading.settings.sessions.click_seconds)
    if len(course.people) and not len(course.students) and not course.why_no_students:
        return replace(course, why_no_students=_NO_STUDENTS)
    return course


def _one_kind_of_person(parts: Sequence[CoursePart]) -> list[CoursePart]:
    """Beside a log that names its users, visitors would be the same people over again."""
    if not any(part.people and "events" in part.frames and not part.course.get("visitors") for part in parts):
        return list(parts)
    return [
        CoursePart(
            part.file,
            dropped=part.dropped + Counter({_NAMELESS: len(part.frames["events"])}),
            notes=part.notes,
        )
        if part.course.get("visitors")
        else part
        for part in parts
    ]


def _with_logged_hand_ins(
    frames: dict[str, pd.DataFrame], moodle_log: bool, first: CoursePart
) -> pd.DataFrame:
    handing_in = where(frames["events"]["action"], {"submit", "submit_quiz"}.__contains__)
    logged = completed("submissions", frames["events"][handing_in])
    stated = frames.get("submissions", logged[:0])
    if "sections" in first.frames:
        # A backup knows its own time better than any log, and nothing after it.
        return pd.concat([stated, logged[logged["time"] > last_deed(first.frames)]], ignore_index=True)
    # A completion may mean no more than a look, so Moodle's own word on a hand-in stands.
    best, other = (logged, stated) if moodle_log else (stated, logged)
    return pd.concat([best, other[~other["item"].isin(best["item"])]], ignore_index=True)


def _spare_namesakes(frames: dict[str, pd.DataFrame], parts: Sequence[CoursePart]) -> None:
    """Work that shows only in rows which could not be joined is unknown, not missing."""
    unknown: list[tuple[str, str]] = []
    for part in (part for part in parts if part.namesakes):
        only_here = _items_in(part.frames, "marks") - _items_in(frames, "submissions")
        unknown += product(sorted(only_here | _items_in(part.frames, "submissions")), sorted(part.namesakes))
    if unknown:
        spared = completed("exempt", pd.DataFrame(unknown, columns=["item", "user"]))
        frames["exempt"] = pd.concat([frames.get("exempt"), spared], ignore_index=True)


def _items_in(frames: dict[str, pd.DataFrame], name: str) -> set[str]:
    return set(frames[name]["item"].unique()) if name in frames else set()


def _stacked(name: str, parts: Sequence[CoursePart]) -> pd.DataFrame:
    frames = [part.frames[name] for part in parts if name in part.frames]
    if name in ("groups", "members") and "groupings" in parts[0].frames:
        # A backup's groups have ids; a participants download would add them again by name.
        frames = frames[:1]
    filled = [{**COLUMNS[name], **{column: frame[column] for column in frame}} for frame in frames]
    stacked = pd.concat([frame.assign(**values) for frame, values in zip(frames, filled, strict=True)])
    return stacked.drop_duplicates(_KEYS.get(name), ignore_index=True)


def _leave_out_the_future(parts: Sequence[CoursePart]) -> None:
    """A few rows from a wrong clock would move the as-of time there."""
    for part, name in product(parts, DEEDS):
        if name in part.frames and (ahead := is_ahead(part.frames[name]["time"].to_numpy())).any():
            part.frames[name] = part.frames[name][~ahead]
            part.dropped[N_("dated in the future")] += int(ahead.sum())


def _reset_of(logs: Sequence[CoursePart]) -> int:
    """Where no enrolment shows, a student is taken to have joined at their first event."""
    resets = sorted(reset for part in logs for reset in part.resets)
    if (known := [part.reset for part in logs if part.reset is not None]) or not resets:
        return max(known, default=0)
    joined = []
    for part in logs:
        events = part.frames["events"]
        times = events[events["dropped"] == ""] if "dropped" in events else events
        seen = times.groupby("user", observed=True)["time"].agg(["min", "max"])
        for user, first, last in seen.itertuples():
            person = part.people.get(user)
            if person and not person.staff_sign and last >= resets[-1]:
                joined.append(max(first, person.enrolled))
    return reset_that_counts(resets, np.array(joined, np.int64))


def _forget_those_before(reset: int, logs: Sequence[CoursePart]) -> None:
    """Moodle keeps the old log, and with it last year's students."""
    for part in logs if reset else ():
        before, users = part.frames["events"]["time"] < reset, part.frames["events"]["user"]
        staying = set(users[~before].unique())
        for user, person in list(part.people.items()):
            if user not in staying and person.enrolled < reset and not part.is_roster:
                del part.people[user]


def _name_items_alike(logs: Sequence[CoursePart]) -> None:
    """A log without ids names its items, in its own language. The first file to have a name gives its id."""
    named = [part for part in logs if "name" in part.frames["items"]]
    for number, part in enumerate(named):
        if number and not part.has_ids:
            earlier = pd.concat([other.frames["items"] for other in named[:number]]).drop_duplicates("item")
            own = part.frames["items"]
            both = own.drop_duplicates("name", keep=False).merge(
                earlier.drop_duplicates("name", keep=False), on="name"
            )
            renamed = {item: item for item in ("", *own["item"])}
            renamed.update(cells(both, "item_x", "item_y"))
            own["item"] = own["item"].map(renamed)
            part.frames["events"]["item"] = relabel(part.frames["events"]["item"], renamed.__getitem__)


def _own_events(logs: Sequence[CoursePart], reset: int, dropped: Counter[str]) -> pd.DataFrame:
    """The merged events, less those to leave out, which are counted."""
    events = merge_events(logs)
    dropped[N_("also in another file")] += sum(len(part.frames["events"]) for part in logs) - len(events)
    reasons = events["dropped"].array
    labels = [*reasons.categories, _NAMELESS, BEFORE_RESET]
    codes = reasons.codes.astype(np.int16)
    codes[(reasons == "") & (events["user"] == "").to_numpy()] = len(labels) - 2
    codes[events["time"].to_numpy() < reset] = len(labels) - 1
    reason = labelled(codes, labels)
    dropped.update(dict(zip(reason.categories, np.bincount(reason.codes).tolist(), strict=False)))
    del dropped[""]
    dropped += Counter()
    return events[reason == ""]
