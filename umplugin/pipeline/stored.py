"""A stored course, ready to be analysed again."""

from dataclasses import replace

from umplugin.analyses.study import Study
from umplugin.errors import InputError
from umplugin.pipeline.course import analysed_entries
from umplugin.settings import Settings
from umplugin.sources.packed import unpack
from umplugin.store import Store


def stored_study(settings: Settings, course: str | None = None) -> Study:
    """The course as the last run read it, with no results yet. None means the store's only course."""
    store = Store(settings.store)
    id = store.results.choose(course)
    with store.results.reading(id) as snapshot:
        packed = store.results.input(id)
    if not (snapshot and packed):
        raise InputError(f"The store's copy of course {id} went with an erasure. Run `umplugin run` again.")
    return Study(
        replace(unpack(packed), as_of=snapshot.info.as_of), settings, analysed_entries(store.typed, id)
    )
