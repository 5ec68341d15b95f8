"""A digest of everything that a course's results depend on, apart from the passing of time."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from umplugin.keys import digest
from umplugin.pipeline.course import Job
from umplugin.pipeline.request import chosen_analyses
from umplugin.settings import Settings

# What the Moodle settings change of a course shows in the source's fingerprint.
_NO_BEARING = {"source", "secret", "store", "run", "serve", "moodle", "files"}
_NOT_ANALYSIS = {"cli", "demo", "views", "web"}


def shared_signature(settings: Settings) -> str:
    model = Path(settings.behaviours.model).read_bytes() if settings.behaviours.model else b""
    return digest(_code(), chosen_analyses(settings), model, settings.model_dump_json(exclude=_NO_BEARING))


def course_signature(shared: str, fingerprint: str, job: Job) -> str:
    return digest(shared, fingerprint, job.entries)


@cache
def _code() -> str:
    """An upgrade from a repository need not change the version number."""
    package = Path(__file__).parents[1]
    modules = [
        path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in _NOT_ANALYSIS
    ]
    queries = Path(str(files("umplugin.sql"))).rglob("*.sql")
    return digest([path.read_bytes() for path in sorted([*modules, *queries])])
