"""The topic tree, and the level of each activity."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from umplugin.core.arrays import Ints
from umplugin.core.course import cells
from umplugin.features.reading import LEVELS
from umplugin.features.reading.preferences.activities import Activities
from umplugin.features.reading.settings import PreferenceSettings
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.tree import Atom

Path = tuple[str, ...]


def topic_tree(activities: Activities, settings: PreferenceSettings) -> dict[Path, list[int]]:
    """Each topic's path from the root, with every activity at or below it. Parents precede their children."""
    placed = [
        (tuple(part.strip() for part in topic.split("/")), activity)
        for topic, patterns in settings.topics.items()
        for activity in _matching(activities, patterns)
    ] or [*_by_tag(activities, settings), *_by_section(activities)]
    below: defaultdict[Path, set[int]] = defaultdict(set)
    for path, activity in placed:
        for depth in range(1, len(path) + 1):
            below[path[:depth]].add(activity)
    met = {path: order for order, path in enumerate(below)}
    paths = sorted(below, key=lambda path: [met[path[: depth + 1]] for depth in range(len(path))])
    return {path: sorted(below[path]) for path in paths}


def topic_name(path: Path) -> str:
    return " / ".join(path)


def activity_levels(activities: Activities, settings: PreferenceSettings) -> Ints:
    """Positions in LEVELS. An activity whose tags give no level, or contradict each other, has -1."""
    tagged = defaultdict(set)
    for tag, activity in _tags(activities):
        if level := settings.level_of(tag):
            tagged[activity].add(LEVELS.index(level))
    levels = np.full(len(activities.ids), -1, np.intp)
    for activity, found in tagged.items():
        levels[activity] = found.pop() if len(found) == 1 else -1
    for level, patterns in settings.levels.items():
        levels[_matching(activities, patterns)] = LEVELS.index(level)
    return levels


def _tags(activities: Activities) -> list[tuple[str, int]]:
    tags = activities.course.tags
    pairs = zip(tags["tag"].tolist(), activities.numbers(tags["item"]).tolist(), strict=True)
    return sorted((tag, activity) for tag, activity in pairs if activity >= 0)


def _by_tag(activities: Activities, settings: PreferenceSettings) -> Iterator[tuple[Path, int]]:
    """A tag is a topic at the root, because a subject often runs across several weeks."""
    return (((tag,), activity) for tag, activity in _tags(activities) if not settings.level_of(tag))


def _by_section(activities: Activities) -> Iterator[tuple[Path, int]]:
    sections = activities.course.sections
    names = dict(cells(sections, "section", "name"))
    parents = dict(zip(names, sections["parent"].tolist(), strict=True))
    for activity, section in enumerate(activities.frame["section"].tolist()):
        if section in names:
            yield (
                tuple(names[part] or part for part in (parents[section], section) if part in names),
                activity,
            )


def _matching(activities: Activities, patterns: Iterable[str]) -> list[int]:
    names = Names(activities.ids.tolist(), activities.frame["name"].tolist())
    return sorted({found for pattern in patterns for found in names.find(Atom(tuple(pattern.split("*"))))})
