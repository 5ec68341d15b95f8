"""What a course's results depend on, apart from its data, its entries and the passing of time."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from umplugin.core.keys import digest
from umplugin.settings import Settings

# What the Moodle settings change of a course shows in the source's fingerprint.
_NO_BEARING = {"source", "secret", "store", "run", "serve", "moodle", "files"}


def bearing_on_results(settings: Settings) -> dict[str, Any]:
    """Those settings, in a form that holds from any folder."""
    tree = settings.model_dump(mode="json", exclude=_NO_BEARING, exclude_defaults=True)
    if model := settings.behaviours.model:
        tree["behaviours"]["model"] = str(Path(model).absolute())
    return tree | {"run": {"analyses": settings.run.analyses}}


def shared_signature(settings: Settings) -> str:
    model = Path(settings.behaviours.model).read_bytes() if settings.behaviours.model else b""
    return digest(_code(), model, bearing_on_results(settings))


@cache
def _code() -> str:
    """An upgrade from a repository need not change the version number."""
    code = [*Path(__file__).parents[1].rglob("*.py"), *Path(str(files("umplugin.sql"))).rglob("*.sql")]
    return digest([path.read_bytes() for path in sorted(code)])
