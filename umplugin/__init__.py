"""Learning analytics for Moodle.

The analyses share their parameters. `events` has the columns user, time, action and item; `posts` has post,
parent, thread, user and time; `grades` has user and grade; and `people` has user, role and group (without it,
everyone is a student). `submissions` has user, item and time, and may have score, maximum and marked;
`deadlines` has item and due, and may have user. `settings` holds those to change, as in
{"sessions.gap_minutes": 20}. Bad input raises InputError, and too little data Unavailable. Examples take
`events, posts, people, grades = sample_tables()`.
"""

from importlib import import_module
from typing import Any


def _modules() -> dict[str, str]:
    from umplugin.core.catalogue import features

    shared = (
        "core.errors.InputError",
        "core.phrases.Unavailable",
        "settings.Settings",
        "analysis.plain_tables.read",
        "demo.courses.sample_tables",
    )
    dotted = [f"{__name__}.{name}" for name in shared]
    for feature in features():
        dotted += [
            name if "." in name else f"{feature.__name__}.functions.{name}"
            for name in getattr(feature, "FUNCTIONS", ())
        ]
    return {name: module for module, _, name in (each.rpartition(".") for each in dotted)}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name not in _modules():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_modules()[name]), name)


def __dir__() -> list[str]:
    return sorted(_modules())
