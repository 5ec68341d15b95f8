"""Plain data frames into a study, and its results out again."""

from typing import Any

import pandas as pd

from umplugin.analyses import analyse_course
from umplugin.analyses.study import Study
from umplugin.phrases import Unavailable, is_phrase, say
from umplugin.settings import Settings
from umplugin.sources.files import course_from_frames
from umplugin.tables import Results, Table


def study_of(settings: Settings | None = None, **frames: Any) -> Study:
    """`frames` are the arguments of `course_from_frames`."""
    settings = settings or Settings()
    return Study(course_from_frames(settings=settings, **frames), settings)


def plain(results: Results, table: Table, timezone: str = "UTC") -> pd.DataFrame:
    """One table, with phrases in English and times as timestamps. Raises Unavailable with the reason."""
    frame = results[table]
    if not isinstance(frame, pd.DataFrame):
        raise Unavailable(frame)
    changed = {name: pd.to_datetime(frame[name].replace(0, None), unit="s", utc=True) for name in table.times}
    changed = {name: times.dt.tz_convert(timezone) for name, times in changed.items()}
    for name in frame.columns[frame.dtypes == "object"]:
        changed[name] = frame[name].map(lambda cell: say(cell) if is_phrase(cell) else cell)
    return frame.assign(**changed).reset_index(drop=True)


def table_of(study: Study, table: Table, *before: str) -> pd.DataFrame:
    """Run the analyses named, then the table's own."""
    return plain(analyse_course(study, (*before, table.analysis)), table, study.course.timezone)
