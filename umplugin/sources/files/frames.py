"""A Course from plain data frames, for the Python API."""

import pandas as pd

from umplugin.core.course import Course
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.files.combine import combine
from umplugin.sources.files.formats import from_frame
from umplugin.sources.files.part import Reading
from umplugin.sources.files.plain import describe, read_plain


def course_from_frames(
    events: pd.DataFrame | None = None,
    posts: pd.DataFrame | None = None,
    people: pd.DataFrame | None = None,
    grades: pd.DataFrame | None = None,
    *,
    deadlines: pd.DataFrame | None = None,
    submissions: pd.DataFrame | None = None,
    settings: Settings | None = None,
    as_of: int | None = None,
) -> Course:
    """The frames are read by the same rules as files of the plain tables.

    Times may be datetimes, text or seconds since the epoch; those with no offset are in `settings.timezone`.
    """
    settings = settings or Settings()
    timezone = settings.timezone or "UTC"
    reading = Reading(settings, settings.files.timezone or timezone, as_of=as_of, name="Course")
    parts = []
    given = {"events": events, "posts": posts, "people": people, "grades": grades}
    for table, frame in (given | {"deadlines": deadlines, "submissions": submissions}).items():
        if frame is not None and len(frame):
            sheet = from_frame(f"The {table} frame", frame)
            if not (found := read_plain(sheet, reading, [table])):
                raise InputError(f"The {table} frame lacks a column. Give it those of {describe(table)}.")
            found[0].notes += sheet.notes
            parts += found
    return combine(parts, reading, timezone)
