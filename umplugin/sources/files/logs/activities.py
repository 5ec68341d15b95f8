"""Which event and which activity each row of a Logs download is about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints
from umplugin.settings.files import FileSettings
from umplugin.sources.files.labels import combinations, from_numbers, labelled, relabel
from umplugin.sources.files.logs.descriptions import Description
from umplugin.sources.files.vocabulary import event_named, kind_named, split_context


@dataclass(frozen=True)
class Activities:
    event: pd.Categorical
    item: pd.Categorical
    items: pd.DataFrame
    course_names: list[str]


def from_descriptions(
    context: pd.Categorical,
    name: pd.Categorical,
    wording: Ints,
    described: Sequence[Description],
    module: Ints,
) -> Activities:
    """Items are course-module ids. `wording` is each row's position in `described`."""
    wordings = pd.Categorical.from_codes(wording, pd.RangeIndex(len(described)), validate=False)
    codes, rows = combinations(context, name, wordings, from_numbers(module))
    parts = {text: split_context(text) for text in context.categories}
    by_name = {text: event_named(text) for text in name.categories}
    modules: defaultdict[str, set[str]] = defaultdict(set)
    kinds: dict[str, str] = {}
    titles, homes = {}, {}
    for text, _, number, id in rows:
        description = described[number]
        if description.course >= 0:
            homes[text] = parts[text][2]
        if id:
            modules[text].add(id)
            own = description.event.partition("/")[0]
            kinds[id] = (
                description.kind
                or kinds.get(id)
                or parts[text][0]
                or own[4:].strip("*") * (own[:4] == "mod_")
            )
            # Completion can be logged in the course's context, and a deleted activity has none.
            if parts[text][1] and parts[text][0] != "course":
                titles[id] = parts[text][2]
    events, items = [], []
    for text, event_name, number, id in rows:
        # Some plugins' descriptions give no id, but the activity's other rows do.
        if not id and parts[text][1] and text not in homes and len(modules[text]) == 1:
            id = min(modules[text])
        event = described[number].event or by_name[event_name]
        events.append(event.replace("*", kinds.get(id) or parts[text][0] or "other"))
        items.append(id)
    named = any(prefix for _, prefix, _ in parts.values())
    found = [
        (
            id,
            titles.get(id, f"{kind or 'activity'} {id}"),
            kind,
            "none" if named and id not in titles else "all",
        )
        for id, kind in sorted(kinds.items(), key=lambda pair: int(pair[0]))
    ]
    frame = pd.DataFrame(found, columns=["item", "name", "kind", "open_to"])
    return Activities(labelled(codes, events), labelled(codes, items), frame, list(homes.values()))


def from_names(
    context: pd.Categorical,
    component: pd.Categorical,
    name: pd.Categorical,
    rows: pd.DataFrame,
    settings: FileSettings,
) -> Activities:
    """Items are the contexts' texts. `rows` have time, user and related."""
    # scipy is slow to import, and most downloads have descriptions.
    from umplugin.sources.files.logs.inference import EventType, Inference

    parts = {text: split_context(text) for text in context.categories}
    codes, distinct = combinations(component, name, relabel(context, lambda text: parts[text][1]))
    types = [
        EventType(source, title, prefix, "block_umplugin/any" if "umplugin" in source else event_named(title))
        for source, title, prefix in distinct
    ]
    kinds = {prefix: kind for kind, prefix, _ in parts.values() if kind}
    Inference(types, rows.assign(type=np.asarray(codes)), settings).run(kinds)
    events = [
        type.event.replace("*", kinds.get(type.prefix) or kind_named(type.component) or "other")
        for type in types
    ]
    by_kind = {text: (title, kinds[prefix]) for text, (_, prefix, title) in parts.items() if prefix in kinds}
    found = {text: (title, kind) for text, (title, kind) in sorted(by_kind.items()) if kind != "course"}
    frame = pd.DataFrame([(text, *rest) for text, rest in found.items()], columns=["item", "name", "kind"])
    item = relabel(context, lambda text: text if text in found else "")
    homes = [title for title, kind in by_kind.values() if kind == "course"]
    return Activities(labelled(codes, events), item, frame, homes)
