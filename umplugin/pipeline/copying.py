"""Gives a course's copy what its teachers set up in the original.

Nothing about a person or a team follows.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from umplugin.core.entries import Entry
from umplugin.core.options import OPTIONS, CourseOptions, options_from
from umplugin.features.habits import GAIN_TESTS
from umplugin.features.routes import PATH_ENTRY
from umplugin.features.work import EXPECTED, JOINED
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import atoms, quote
from umplugin.store import Store


@dataclass(frozen=True)
class Copy:
    original: str
    course: str
    # From the original's ids to the copy's.
    items: dict[str, str]
    groupings: dict[str, str]


def copy_setup(store: Store, copy: Copy) -> int:
    """How many entries were added. What the copy has, or once had, stays as it is."""
    typed = store.typed
    with typed.transaction():
        wanted = [replace(entry, course=copy.course, author="", updated=0) for entry in _setup(store, copy)]
        new = [entry for entry in wanted if not (typed.held(entry) or typed.withdrawal(entry))]
        for entry in new:
            typed.put(entry)
    return len(new)


def _setup(store: Store, copy: Copy) -> Iterator[Entry]:
    items = copy.items
    for entry in store.typed.entries(course=copy.original, user="") if copy.original and copy.course else ():
        if entry.kind == OPTIONS:
            yield replace(entry, value=asdict(_options(options_from([entry]), copy)))
        elif entry.kind == PATH_ENTRY:
            yield replace(entry, value=_path(entry.value, items))
        elif entry.kind == GAIN_TESTS:
            yield entry
        elif entry.kind in (JOINED, EXPECTED) and entry.key in items:
            value = items.get(entry.value, entry.value) if entry.kind == JOINED else entry.value
            yield replace(entry, key=items[entry.key], value=value)


def _options(old: CourseOptions, copy: Copy) -> CourseOptions:
    return CourseOptions(
        ignored_forums=[copy.items[forum] for forum in old.ignored_forums if forum in copy.items],
        grouping=copy.groupings.get(old.grouping, ""),
        outcome=old.outcome,
        show_levels=old.show_levels,
        team_levels=old.team_levels,
    )


def _path(expression: str, items: dict[str, str]) -> str:
    """Names hold in the copy, and ids do not."""
    for atom in reversed(list(atoms(parse(expression)))):
        if atom.text in items:
            expression = expression[: atom.start] + quote(items[atom.text]) + expression[atom.stop :]
    return expression
