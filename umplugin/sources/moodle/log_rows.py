"""Log rows as the mirror holds them."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umplugin.core.phrases import N_

# These stand in `actor` for a row that is nobody's own doing. log_actor.sql sets the first four.
NO_USER, ERASED, AUDIT = -4, -5, -6
REASONS = {
    -1: N_("anonymous"),
    -2: N_("logged in as someone else"),
    -3: N_("made by a script or a restore"),
    NO_USER: N_("by a guest or the system"),
    ERASED: N_("by a deleted or erased user"),
    AUDIT: N_("about the use of learning analytics"),
}
_CHAPTER_EVENTS = pa.array([r"\mod_book\event\chapter_viewed", r"\booktool_print\event\chapter_printed"])

FETCHED = pa.schema(
    [(name, pa.int64()) for name in ("course", "id", "timecreated")]
    + [("eventname", pa.string())]
    + [(name, pa.int64()) for name in ("actor", "activity", "objectid")]
)
MIRRORED = pa.schema(
    [
        ("id", pa.int64()),
        ("time", pa.int64()),
        ("event", pa.dictionary(pa.int32(), pa.string())),
        ("actor", pa.int32()),
        ("activity", pa.int32()),
        ("chapter", pa.int32()),
    ]
)


def mirrored(fetched: pa.Table) -> pa.Table:
    event = fetched["eventname"].dictionary_encode().combine_chunks()
    in_chapter = pc.is_in(event.dictionary, _CHAPTER_EVENTS).take(event.indices)
    chapter = pc.if_else(in_chapter, fetched["objectid"], 0)
    columns = [fetched["id"], fetched["timecreated"], event, fetched["actor"], fetched["activity"], chapter]
    return pa.table(columns, names=MIRRORED.names).cast(MIRRORED)


def numbers(log: pa.Table, column: str) -> NDArray[Any]:
    return np.asarray(log[column].to_numpy())
