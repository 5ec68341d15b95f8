"""A database with many courses, whichever LMS it belongs to."""

from collections.abc import Iterable

from umplugin.erasures import Erasure
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.query_folder import QueryFolderSite

Site = MoodleSite | QueryFolderSite


def open_site(source: str, settings: Settings, erasures: Iterable[Erasure] = ()) -> Site:
    """Connect, or raise InputError. `source` is one that `database.address.is_database` accepts."""
    if settings.moodle.queries:
        return QueryFolderSite(source, settings, settings.moodle.queries)
    return MoodleSite(source, settings, erasures=erasures)
