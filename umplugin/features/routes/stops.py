"""What sequences are made of: a course's activities, or else its kinds of action."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.actions import LABELS
from umplugin.core.arrays import Ints, Mask
from umplugin.core.course import Course, cells
from umplugin.core.table import Results
from umplugin.features.routes import STOPS


@dataclass(frozen=True)
class Stops:
    """A stop is known by its place in these lists."""

    are_items: bool
    ids: list[str]
    names: list[str]
    # Unlike names, labels differ from one another.
    labels: list[str]
    urls: list[str]
    kinds: list[str]
    is_home: Mask
    # A chapter's book; -1 for any other stop.
    parent: Ints

    def spell(self, stops: tuple[int, ...]) -> str:
        return " → ".join([self.labels[stop] for stop in stops])


def stops_of(inputs: Inputs) -> Stops:
    stops = item_stops(inputs.course)
    if inputs.settings.patterns.by == "items" and not stops.is_home.all():
        return stops
    actions = inputs.actions
    labels = _told_apart([LABELS.get(action, action) for action in actions], actions)
    action, item = (inputs.course.events[column].array.codes for column in ("action", "item"))
    # A source's own word for the course page is the one that it never uses elsewhere.
    elsewhere = np.bincount(action[~np.append(stops.is_home, False)[item]], minlength=len(actions))
    is_home = np.array(
        [
            word == "view_course" or (word not in LABELS and not count)
            for word, count in zip(actions, elsewhere, strict=True)
        ],
        np.bool_,
    )
    blank = [""] * len(actions)
    return Stops(False, actions, actions, labels, blank, blank, is_home, np.full(len(actions), -1))


def item_stops(course: Course) -> Stops:
    ids, names, urls, parents, sections, kinds = (
        course.items[column].tolist() for column in ("item", "name", "url", "parent", "section", "kind")
    )
    row = {id: number for number, id in enumerate(ids)}
    parent = [row.get(id, -1) if kind == "chapter" else -1 for id, kind in zip(parents, kinds, strict=True)]
    section_names = dict(cells(course.sections, "section", "name"))
    places = [
        names[book] if book >= 0 else section_names.get(section, "")
        for book, section in zip(parent, sections, strict=True)
    ]
    labels = _told_apart(_told_apart(names, places), ids)
    is_home = np.array([kind == "course" for kind in kinds], np.bool_)
    return Stops(True, ids, names, labels, urls, kinds, is_home, np.array(parent, np.intp))


def _told_apart(names: list[str], details: list[str]) -> list[str]:
    uses = Counter(names)
    return [
        f"{name} ({detail})" if uses[name] > 1 and detail else name
        for name, detail in zip(names, details, strict=True)
    ]


def analyse(inputs: Inputs) -> Results:
    """Apart from the other analyses, since the path editor needs the stops before anybody has come."""
    stops = stops_of(inputs)
    return {
        STOPS: pd.DataFrame({"id": stops.ids, "name": stops.names, "label": stops.labels, "url": stops.urls})
    }
