"""Moodle's course backups (.mbz)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, phrase
from umplugin.sources.files.backup.archive import Members
from umplugin.sources.files.backup.site import records_of
from umplugin.sources.files.backup.tables import Row, Tables, read_tables
from umplugin.sources.files.clocks import is_ahead
from umplugin.sources.files.dumps import table_rows
from umplugin.sources.files.formats import from_frame
from umplugin.sources.files.log_rows import log_part
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import Unrecognised
from umplugin.sources.moodle.coursework import coursework_frames
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.reading import reset_in


def read_backup(name: str, members: Members, reading: Reading) -> CoursePart:
    tables = read_tables(name, members)
    if not tables["course"]:
        raise Unrecognised(f"{name} is an archive, but not the backup of a whole Moodle course.")
    if not tables["user"] or not tables["user_enrolments"]:
        raise InputError(
            f"{name} is a backup without users, so it has no posts or logs. Make one with "
            '"Include enrolled users" and "Include course logs" ticked; an administrator may have to.'
        )
    try:
        return _read(name, tables, reading)
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        # Any field of the XML may be null or hold anything.
        raise InputError(
            f"{name} is a backup with a record that Moodle would not write ({error!r:.80}). "
            "Use the Logs download instead."
        ) from None


def _read(name: str, tables: Tables, reading: Reading) -> CoursePart:
    standard, legacy = tables.pop("logstore_standard_log", []), tables.pop("log", [])
    part = _log(name, standard or legacy, reading)
    posts = _posts(tables["forum_posts"], tables["forum_discussions"])
    events = part.frames.get("events", pd.DataFrame({"user": [], "time": [], "item": [], "dropped": []}))
    # Grades may come after the last event.
    graded = [int(row.get("timemodified", 0)) for row in tables["grade_grades"]]
    times = np.concatenate([posts["time"], events["time"], graded]).astype(np.int64)
    if "events" not in part.frames:
        # Without a log, work and enrolments may be the latest things known.
        dated = ("assign_submission", "quiz_attempts", "user_enrolments")
        more = [
            int(row.get(column) or 0)
            for table in dated
            for row in tables[table]
            for column in ("timemodified", "timefinish", "timecreated")
        ]
        times = np.append(times, np.array(more, np.int64))
    records = records_of(tables, reading.as_of or int(times[~is_ahead(times)].max(initial=0)))
    own = events[(events["dropped"] == "") & (events["user"] != "") & (events["time"] <= records.as_of)]
    spans = own.groupby("user", observed=True)["time"].agg(["min", "max"]).itertuples()
    seen = {int(user): (first, last) for user, first, last in spans}
    outline = Outline(people := People(records, seen))
    part.reset = reset_in(people, part.resets, seen)
    course_name = records.plain(records.course.fullname)
    frames = (
        people.frames([])
        | coursework_frames(outline, part.reset)
        | outline.frames(filter(None, events["item"].unique()))
    )
    roster = frames.pop("people")
    part.frames |= {key: frame for key, frame in frames.items() if frame is not None} | {"posts": posts}
    for user in tables["user"]:
        person = part.people.get(id := str(user["id"]), Person())
        if user.get("deleted") != "1":
            person.first_name, person.email = user.get("firstname", ""), user.get("email", "")
            person.name = f"{person.first_name} {user.get('lastname', '')}".strip()
        part.people[id] = person
    for person in part.people.values():
        person.role = "other"
    for row in [] if roster is None else roster.itertuples():
        part.people[row.user] = replace(
            part.people[row.user],
            role=row.role,
            staff_sign="",
            suspended=row.suspended,
            enrolled=row.enrolled,
            finished=row.finished,
        )
    course = records.course
    part.is_roster = True
    part.course = {"id": str(course.id), "name": course_name, "why_no_students": people.why_no_students()}
    part.course |= {
        "as_of": records.as_of,
        "start": course.startdate,
        "end": course.enddate,
        "team_grouping": outline.team_grouping(),
    }
    return part


def _log(name: str, log: list[Row], reading: Reading) -> CoursePart:
    if not log:
        text = N_('%(file)s has no log. Make it with "Include course logs" ticked, or add the Logs download.')
        return CoursePart(name, notes=[phrase(text, file=name)])
    frame = pd.DataFrame(log)
    # A site that removes addresses has none at all.
    if "origin" in frame and frame["origin"].notna().mean() > 0.5:
        del frame["origin"]
    sheet = from_frame(name, frame.assign(contextlevel=70, contextinstanceid=frame["cmid"])).below(0)
    rows = table_rows(sheet, {title: column for column, title in enumerate(sheet.header)}, reading)
    return log_part(name, rows, pd.DataFrame(), reading)


def _posts(posts: list[Row], discussions: list[Row]) -> pd.DataFrame:
    columns = {"id": "post", "parent": "parent", "discussion": "thread", "cmid": "forum", "userid": "user"}
    frame = pd.DataFrame(
        {name: [str(post[column]) for post in posts] for column, name in columns.items()}, dtype="str"
    )
    frame["parent"] = frame["parent"].replace("0", "")
    groups = {row["id"]: row["groupid"] for row in discussions if int(row.get("groupid", 0)) > 0}
    frame["group"] = pd.Series([groups.get(post["discussion"], "") for post in posts], dtype="str")
    frame["time"] = pd.Series([int(post["created"]) for post in posts], dtype="int64")
    private = [post.get("privatereplyto", "0") != "0" or bool(post["deleted"]) for post in posts]
    return frame.assign(withheld=pd.Series(private, dtype=bool))
