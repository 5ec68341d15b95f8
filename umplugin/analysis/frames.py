"""Plain data frames into inputs, and results out again."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from numbers import Real
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.catalogue import analyses, catalogue, with_earlier
from umplugin.core.errors import InputError
from umplugin.core.phrases import Unavailable, is_phrase, say
from umplugin.core.table import Results, Table
from umplugin.settings import Settings
from umplugin.settings.load import settings_from
from umplugin.sources.files import course_from_frames
from umplugin.sources.files.plain import find_columns
from umplugin.store.encoding import encode
from umplugin.store.results import in_memory

# Settings, or those to change by their dotted keys.
Changes: TypeAlias = Settings | Mapping[str, Any] | None
Frame: TypeAlias = pd.DataFrame | None
Moment: TypeAlias = datetime | np.datetime64 | str | int | float


@dataclass(eq=False)
class FrameInputs(Inputs):
    # Whether ids came as numbers. They go back as numbers, so that results merge with the caller's frames.
    numeric_ids: bool = False

    def table_of(self, analysis: str, name: str) -> pd.DataFrame:
        """Run an analysis, after those that it needs."""
        table = named_table(analysis, name)
        results = analyse_course(self, with_earlier([analysis]))
        if table not in results:
            results = analyse_course(self, [name for name, each in analyses().items() if each.always])
            with in_memory(encode(results)) as stored:
                results = {
                    table: stored.why(table) or pd.DataFrame(stored.rows(table), columns=table.columns)
                }
        return self.plain(results, table)

    def plain(self, results: Results, table: Table) -> pd.DataFrame:
        frame = plain(results, table, self.course.timezone)
        return frame.assign(**{column: self.as_given(frame[column]) for column in table.people})

    def as_given(self, users: Any) -> Any:
        """A Series or an Index of ids, in the caller's type."""
        return users.astype("str").astype(np.int64) if self.numeric_ids else users


def inputs_of(settings: Changes = None, as_of: Moment | None = None, **given: Any) -> FrameInputs:
    """`given` are the frames of `course_from_frames`, the main one first."""
    settings = settings_of(settings)
    main = next(iter(given))
    frames = {name: frame_of(name, one) for name, one in given.items() if one is not None or name == main}
    if not len(frames[main]):
        raise InputError(f"The {main} frame has no rows. Check how it was read and filtered.")
    time = None if as_of is None else seconds_of(as_of, settings)
    course = course_from_frames(settings=settings, as_of=time, **frames)
    for note in course.notes:
        # Notes on one frame tell of rows left out, but for the usual one about people who did nothing.
        if "file" in note["values"] and "count as students" not in note["text"]:
            warnings.warn(say(note), stacklevel=3)
    columns = find_columns(list(map(str, frames[main].columns)), main, settings.files)
    numeric = columns is not None and isinstance(frames[main].iloc[:, columns["user"]].dropna().iloc[0], Real)
    whole = course.people["user"].str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all()
    return FrameInputs(course, settings, numeric_ids=bool(numeric and whole))


def frame_of(name: str, given: Any) -> pd.DataFrame:
    """With its named index levels as columns, so that a Series of grades by user serves too."""
    frame = given.to_frame() if isinstance(given, pd.Series) else given
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"{name} must be a DataFrame, not {type(given).__name__}. Read a file with pandas.read_csv."
        )
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    return frame.reset_index(levels) if levels else frame


def settings_of(changes: Changes) -> Settings:
    return changes if isinstance(changes, Settings) else settings_from(changes or {})


def ids_of(values: Iterable[object]) -> list[str]:
    """Ids as a Course has them: 7, 7.0 and " 7" are one."""
    return [str(int(id) if isinstance(id, float) and id.is_integer() else id).strip() for id in values]


def seconds_of(moment: Moment, settings: Settings) -> int:
    """A time with no offset is in the settings' zone."""
    try:
        if isinstance(moment, str | np.datetime64):
            moment = datetime.fromisoformat(str(moment).strip())
        if not isinstance(moment, datetime):
            return int(moment)
        return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo(settings.timezone or "UTC")).timestamp())
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"{moment!r} is not a time. Give a datetime, ISO 8601 text or seconds since the epoch."
        ) from None


def named_table(analysis: str, name: str) -> Table:
    own = [table.name for table in catalogue().values() if table.analysis == analysis and table.exported]
    if name not in own:
        raise InputError(f"This analysis has no table {name!r}. Choose one of {', '.join(own)}.")
    return catalogue()[name]


def plain(results: Results, table: Table, timezone: str = "UTC") -> pd.DataFrame:
    """One table, with phrases in English and times as timestamps. Raises Unavailable with the reason."""
    frame = results[table]
    if not isinstance(frame, pd.DataFrame):
        raise Unavailable(frame)
    changed = {name: pd.to_datetime(frame[name].replace(0, None), unit="s", utc=True) for name in table.times}
    changed = {name: times.dt.tz_convert(timezone) for name, times in changed.items()}
    for name in frame.columns[frame.dtypes == "object"]:
        changed[name] = frame[name].map(lambda cell: say(cell) if is_phrase(cell) else cell)
    for name in frame.select_dtypes("category"):
        changed[name] = frame[name].astype("str")
    return frame.assign(**changed).reset_index(drop=True)
