"""Exports for researchers: what is worked out from the course on request, pseudonyms, and the network as a
graph.
"""

import hmac
from collections.abc import Callable
from functools import cache
from io import BytesIO

from umplugin.core.errors import InputError
from umplugin.core.table import Row, Table
from umplugin.features.collaboration import POSITIONS, REPLIES
from umplugin.settings import Settings
from umplugin.store import Store
from umplugin.store.records import LINEAGE

# No run stores these, since they are large and few want them.
EVENTS = Table(
    "events",
    "",
    ("user", "role", "time", "session", "action", "item", "item_kind", "echo"),
    "Every event that was read, with its session if it is a student's.",
)
MOVES = Table(
    "transition_matrix",
    "",
    ("source", "target", "count", "probability"),
    "Every step within a session, repeats and the course page too, with its share of the "
    "steps from its source.",
)
ON_REQUEST = {table.name: table for table in (EVENTS, MOVES)}


def rows_on_request(table: Table, settings: Settings, course: str) -> list[Row]:
    import pandas as pd

    from umplugin.analysis.plain_tables import tables_of
    from umplugin.features.routes.moves import every_move
    from umplugin.mining.sessions import order_by_person
    from umplugin.pipeline.stored import stored_inputs

    inputs = stored_inputs(settings, course)
    if table is MOVES:
        frame = every_move(inputs)
    else:
        frame, codes = tables_of(inputs.course).events, inputs.course.events["user"].array.codes
        order = order_by_person(inputs.course.student_numbers[codes], len(inputs.course.students))
        sessions = pd.Series(inputs.all_events.session + 1, order, dtype=object).reindex(frame.index)
        frame = frame.assign(
            role=inputs.course.people["role"].to_numpy()[codes],
            time=frame["time"].map(pd.Timestamp.isoformat),
            session=sessions.where(sessions.notna(), None),
        )
    return [
        dict(zip(table.columns, row, strict=True))
        for row in zip(*(frame[name].tolist() for name in table.columns), strict=True)
    ]


def pseudonyms_of(store: Store) -> Callable[[Table, list[Row]], list[Row]]:
    """A person has one pseudonym in every export of a store. Without the store it cannot be worked out."""
    if not (lineage := store.typed.entries(course="", kind=LINEAGE)):
        raise InputError("This store has no key for pseudonyms yet. Run `umplugin run` once.")
    key = min(lineage, key=lambda entry: entry.updated).key.encode()

    @cache
    def code(user: str) -> str:
        return user and "p" + hmac.new(key, user.encode(), "sha256").hexdigest()[:12]

    def hide(table: Table, rows: list[Row]) -> list[Row]:
        ids = [name for name in (*table.people, "author") if name in table.columns]
        texts = [
            name for name in ("name", "note") if name in table.columns and (name == "note" or table.has_name)
        ]
        rows = [row | {name: code(row[name]) for name in ids} | dict.fromkeys(texts, "") for row in rows]
        # Rows in order of id would give the ids away.
        return sorted(rows, key=lambda row: row[ids[0]]) if ids and not table.rank else rows

    return hide


def graphml(rows_of: Callable[[Table], list[Row]]) -> bytes:
    """Directed, with the number of replies as each edge's weight."""
    import networkx as nx

    graph, file = nx.DiGraph(), BytesIO()
    for row in rows_of(POSITIONS):
        graph.add_node(
            row["user"],
            **{name: value for name, value in row.items() if name != "user" and value is not None},
        )
    graph.add_weighted_edges_from((row["sender"], row["receiver"], row["count"]) for row in rows_of(REPLIES))
    nx.write_graphml(graph, file)
    return file.getvalue()
