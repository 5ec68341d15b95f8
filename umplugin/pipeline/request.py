"""What a run is asked to do."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from umplugin.core.catalogue import analyses, with_earlier
from umplugin.core.errors import InputError
from umplugin.settings import Settings


@dataclass(frozen=True)
class Request:
    settings: Settings
    course: str | None = None
    # Without an offset, it is in the course's time zone.
    as_of: datetime | None = None
    # Whether the source may take the place of another site or course in the store.
    replace: bool = False
    # Asked before a mass purge, with a sentence that says what would go.
    confirm: Callable[[str], bool] = lambda _: False
    # Wraps the courses as they are taken up, to show progress.
    track: Callable[[list[Any]], Iterable[Any]] = iter
    # Wraps a long step of unknown length.
    stage: Callable[[str], AbstractContextManager[Any]] = nullcontext

    def moment(self, timezone: str) -> int | None:
        if self.as_of is None:
            return None
        return int(self.as_of.replace(tzinfo=self.as_of.tzinfo or ZoneInfo(timezone)).timestamp())


def chosen_analyses(settings: Settings) -> list[str]:
    known, asked = analyses(), settings.run.analyses
    if unknown := [name for name in asked if name not in known]:
        raise InputError(f"There is no analysis {unknown[0]}; choose among {', '.join(known)}.")
    return with_earlier(name for name, each in known.items() if each.always or name in asked or not asked)


def timed_analyses(settings: Settings) -> list[str]:
    return [name for name in chosen_analyses(settings) if analyses()[name].timed]
