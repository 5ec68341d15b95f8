"""What a run is asked to do."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from umplugin.analyses import ANALYSES, CLOCKED
from umplugin.errors import InputError
from umplugin.settings import Settings

_ALWAYS = ("roster", "sessions")
_NEEDS = {
    "paths": ("patterns",),
    "recommendations": ("preferences",),
    "differences": ("profiles",),
    "attention": ("standing",),
}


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


def chosen_analyses(settings: Settings) -> tuple[str, ...]:
    known, asked = (*ANALYSES, *CLOCKED), settings.run.analyses
    if unknown := [name for name in asked if name not in known]:
        raise InputError(f"There is no analysis {unknown[0]}; choose among {', '.join(known)}.")
    wanted = {*_ALWAYS, *(asked or known), *(need for name in asked for need in _NEEDS.get(name, ()))}
    return tuple(name for name in known if name in wanted)
