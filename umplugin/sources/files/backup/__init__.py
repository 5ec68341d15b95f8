"""Moodle's course backups (.mbz)."""

import pandas as pd

from umplugin.errors import InputError
from umplugin.phrases import N_, phrase
from umplugin.sources.files.backup.archive import Members
from umplugin.sources.files.backup.site import records_of
from umplugin.sources.files.backup.tables import Row, read_tables
from umplugin.sources.files.dumps import table_rows
from umplugin.sources.files.formats import from_frame
from umplugin.sources.files.log_rows import log_part
from umplugin.sources.files.part import Part, Person, Reading
from umplugin.sources.files.sheet import Unrecognised
from umplugin.sources.moodle.coursework import coursework_frames
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People


def read_backup(name: str, members: Members, reading: Reading) -> Part:
    tables = read_tables(name, members)
    if not tables["course"]:
        raise Unrecognised(f"{name} is an archive, but not the backup of a whole Moodle course.")
    if not tables["user"] or not tables["user_enrolments"]:
        raise InputError(
            f"{name} is a backup without users, so it has no posts or logs. Make it again with "
            '"Include enrolled users" and "Include course logs" ticked; an administrator may have to.'
        )
    standard, legacy = tables.pop("logstore_standard_log", []), tables.pop("log", [])
    part = _log(name, standard or legacy, reading)
    posts = _posts(tables["forum_posts"])
    last = max(frame["time"].to_numpy().max(initial=0) for frame in (posts, part.frames.get("events", posts)))
    # Grades may come after the last event, and the roster is that of the course's end at the latest.
    graded = max((int(row.get("timemodified", 0)) for row in tables["grade_grades"]), default=0)
    records = records_of(tables, reading.as_of or max(int(last), graded))
    outline = Outline(people := People(records))
    met = [item for item in part.frames["events"]["item"].unique() if item] if standard or legacy else []
    frames = people.frames([]) | outline.frames(met) | coursework_frames(outline, part.reset)
    roster = frames.pop("people")
    part.frames |= {key: frame for key, frame in frames.items() if frame is not None} | {"posts": posts}
    for user in tables["user"]:
        person = part.people.get(id := str(user["id"]), Person())
        if user.get("deleted") != "1":
            person.name, person.email = (
                f"{user['firstname']} {user['lastname']}".strip(),
                user.get("email", ""),
            )
        part.people[id] = person
    for person in part.people.values():
        person.role = "other"
    for id, _, _, role, suspended, enrolled in [] if roster is None else roster.itertuples(index=False):
        person = part.people[id]
        person.role, person.suspended, person.enrolled = role, suspended, enrolled
        person.staff_sign = ""
    course = records.course
    part.is_roster = True
    part.course = {"id": str(course.id), "name": records.plain(course.fullname)}
    part.course |= {
        "start": course.startdate,
        "end": course.enddate,
        "team_grouping": outline.team_grouping(),
    }
    return part


def _log(name: str, log: list[Row], reading: Reading) -> Part:
    if not log:
        text = N_('%(file)s has no log. Make it with "Include course logs" ticked, or add the Logs download.')
        return Part(name, notes=[phrase(text, file=name)])
    frame = pd.DataFrame(log)
    # A site that removes addresses has none at all.
    if "origin" in frame and frame["origin"].notna().mean() > 0.5:
        del frame["origin"]
    sheet = from_frame(name, frame.assign(contextlevel=70, contextinstanceid=frame["cmid"])).below(0)
    rows = table_rows(sheet, {title: column for column, title in enumerate(sheet.header)}, reading)
    return log_part(name, rows, pd.DataFrame(), reading)


def _posts(posts: list[Row]) -> pd.DataFrame:
    columns = {"id": "post", "parent": "parent", "discussion": "thread", "cmid": "forum", "userid": "user"}
    frame = pd.DataFrame(
        {name: [str(post[column]) for post in posts] for column, name in columns.items()}, dtype="str"
    )
    frame["parent"] = frame["parent"].replace("0", "")
    frame["time"] = pd.Series([int(post["created"]) for post in posts], dtype="int64")
    private = [post.get("privatereplyto", "0") != "0" or bool(post["deleted"]) for post in posts]
    return frame.assign(withheld=pd.Series(private, dtype=bool))
