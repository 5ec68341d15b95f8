"""A run on any kind of source."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from umplugin.errors import InputError
from umplugin.pipeline.ledger import Stopped
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request, chosen_analyses
from umplugin.pipeline.site import run_site
from umplugin.sources.database.address import is_database


def run(sources: Sequence[str], request: Request) -> Report:
    """Raises InputError before the store is changed, and Stopped if the store cannot be written."""
    settings = request.settings
    chosen_analyses(settings)
    if settings.behaviours.model:
        from umplugin.mining.habits.model import HabitModel

        HabitModel.load(Path(settings.behaviours.model))
    try:
        return _run(sources, request)
    except sqlite3.DatabaseError as error:
        raise Stopped(
            f"Cannot use the store in {settings.store}: {error}. Check its disk, and run again."
        ) from None


def _run(sources: Sequence[str], request: Request) -> Report:
    if not sources:
        raise InputError("No SOURCE was given. Name a database URL, Moodle's config.php or files.")
    if not any(map(is_database, sources)):
        from umplugin.pipeline.files import run_files

        return run_files([Path(source) for source in sources], request)
    if len(sources) > 1:
        raise InputError("A database must be the only SOURCE. Give files a run and a store of their own.")
    return run_site(sources[0], request)
