"""A run on any kind of source."""

from collections.abc import Sequence
from pathlib import Path

from umplugin.errors import InputError
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request, chosen_analyses
from umplugin.pipeline.site import run_site
from umplugin.sources.database.address import is_database


def run(sources: Sequence[str], request: Request) -> Report:
    chosen_analyses(request.settings)
    if not sources:
        raise InputError("No SOURCE was given. Name a database URL, Moodle's config.php or files.")
    if not any(map(is_database, sources)):
        from umplugin.pipeline.files import run_files

        return run_files([Path(source) for source in sources], request)
    if len(sources) > 1:
        raise InputError("A database must be the only SOURCE. Give files a run and a store of their own.")
    return run_site(sources[0], request)
