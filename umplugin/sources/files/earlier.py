"""A course that was read before, as one more part beside this week's files.

The files themselves are not kept.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields

from umplugin.core.course import COLUMNS, Course
from umplugin.core.keys import folded
from umplugin.sources.files.part import CoursePart, Person

# A file that has any of these has all of it.
_WHOLE = ("grades", "marks", "exempt", "deadlines", "groups", "members")
_FIELDS = ("id", "name", "start", "end", "team_grouping", "visitors", "pass_or_fail")


def continues(parts: Sequence[CoursePart], course: Course, share: float) -> bool:
    """Whether the files are of this course: by its id or name, its people and its activities."""

    def overlap(new: Iterable[Iterable[str]], old: Iterable[str], count: int) -> bool:
        known, each = set(map(folded, old)), [set(map(folded, filter(None, own))) for own in new]
        return sum(not known.isdisjoint(own) for own in each) >= share * min(len(each), count)

    ids, names = ({part.course[key] for part in parts if key in part.course} for key in ("id", "name"))
    if ids - {course.id.partition("-")[0], course.id} or (not ids and names - {course.name}):
        return False
    people = {key: person.name for part in parts for key, person in part.people.items()}
    items = [frame for part in parts if (frame := part.frames.get("items")) is not None]
    # Two sites number their people alike, so a name counts where there is one.
    named = (course.people["name"] != course.people["user"]).any()
    keys = [[name] if name and named else [key, name] for key, name in people.items()]
    return overlap(keys, [*course.people["user"], *course.people["name"]], len(course.people)) and overlap(
        (
            pair
            for frame in items
            for pair in zip(frame["item"], frame.get("name", frame["item"]), strict=True)
        ),
        [*course.items["item"], *course.items["name"]],
        len(course.items),
    )


def with_earlier(parts: Sequence[CoursePart], course: Course) -> list[CoursePart]:
    for part in parts:
        part.course["id"] = course.id
    if any("sections" in part.frames for part in parts):
        return list(parts)
    given = {name for part in parts for name in part.frames if name in _WHOLE}
    frames = {name: getattr(course, name).copy() for name in COLUMNS.keys() - {"people", *given}}
    frames = {name: frame for name, frame in frames.items() if len(frame)}
    if "events" in frames:
        events, frames["items"] = frames["events"], course.items.copy()
        events["item"] = events["item"].cat.add_categories("").fillna("")
        if course.has_posts and not (course.replies_known and len(course.posts)):
            # Its posts came from the log, and will again.
            frames.pop("posts", None)
            events["object"] = -1
    has_roster, people = any(part.is_roster for part in parts), {}
    for row in course.people.to_dict("records"):
        person = people[row["user"]] = Person(
            **{each.name: row[each.name] for each in fields(Person) if each.name in row}
        )
        # This week's files may show a student to be staff, or a newcomer to be on the roster.
        person.role = (
            "" if person.role == "student" or (has_roster and person.role == "other") else person.role
        )
    by_id = (course.people["name"] != course.people["user"]).any()
    earlier = CoursePart(course.name, frames, people, is_earlier=True)
    earlier.has_ids = "sections" in frames or (
        by_id and not any(part.has_ids and part.people for part in parts)
    )
    earlier.course = {name: value for name in _FIELDS if (value := getattr(course, name))}
    return [*parts, earlier]
