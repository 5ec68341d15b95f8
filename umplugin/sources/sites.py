"""What a run asks of a source of courses."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from umplugin.core.course import Course
from umplugin.core.erasures import Erasure
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.query_folder import QueryFolderSite


class Source(Protocol):
    def load(self, id: str, as_of: int) -> Course: ...


class ReadFiles(NamedTuple):
    """Files are read before anything is known of their course."""

    course: Course

    def load(self, id: str, as_of: int) -> Course:
        return self.course


@runtime_checkable
class Site(Source, Protocol):
    """A database with many courses, whose ids for people hold from run to run."""

    timezone: str

    @property
    def identifier(self) -> str: ...
    def existing_course_ids(self) -> list[str]: ...
    def course_ids(self) -> list[str]: ...
    def deleted_users(self) -> set[str]: ...
    def fingerprints(self, ids: Iterable[str], as_of: int) -> dict[str, str]: ...
    def prefetch(self, ids: Iterable[str], deadline: float | None = None) -> None: ...
    def keep_copies_in(self, folder: Path) -> None: ...
    def forget(self, ids: Iterable[str]) -> None: ...
    def report(self) -> Iterable[str]: ...


def open_site(source: str, settings: Settings, erasures: Iterable[Erasure] = ()) -> Site:
    """Connect, or raise InputError. `source` is one that `database.address.is_database` accepts."""
    if settings.moodle.queries:
        return QueryFolderSite(source, settings, settings.moodle.queries)
    return MoodleSite(source, settings, erasures=erasures)
