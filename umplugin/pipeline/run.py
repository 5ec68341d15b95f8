"""A run on any kind of source."""

from collections.abc import Sequence
from pathlib import Path

from umplugin.core.errors import InputError, Stopped
from umplugin.mining.cache import keep_compiled_code_in
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request, chosen_analyses
from umplugin.pipeline.site import run_site
from umplugin.sources.database.address import is_database
from umplugin.store.health import explain


def run(sources: Sequence[str], request: Request) -> Report:
    """Raises InputError before the store is changed, and Stopped if the store cannot be written."""
    settings = request.settings
    chosen_analyses(settings)
    keep_compiled_code_in(settings.store / "compiled")
    if settings.behaviours.model:
        from umplugin.mining.habits.model import HabitModel

        HabitModel.load(Path(settings.behaviours.model))
    try:
        return _run(sources, request)
    except (InputError, Stopped):
        raise
    except Exception as error:
        if cause := explain(error, settings.store):
            raise Stopped(cause) from None
        raise


def _run(sources: Sequence[str], request: Request) -> Report:
    if not sources:
        raise InputError("No SOURCE was given. Name a database URL, Moodle's config.php or files.")
    if not any(map(is_database, sources)):
        from umplugin.pipeline.files import run_files

        return run_files([Path(source) for source in sources], request)
    if len(sources) > 1:
        raise InputError("A database must be the only SOURCE. Give files a run and a store of their own.")
    return run_site(sources[0], request)
