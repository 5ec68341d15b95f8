"""Fetches one piece of the log."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.sources.database.failures import DatabaseFailure
from umplugin.sources.moodle.log_rows import FETCHED, numbers
from umplugin.sources.moodle.queries import Queries, Sql


def fetch_log(queries: Queries, scope: str, courses: list[int], **bounds: Any) -> pa.Table:
    """`scope` names the query's WHERE clause, and `bounds` are its values, in its routine's order."""
    actor = Sql("0") if queries.restricted else queries.sql("log_actor")
    query = queries.sql("log_rows", scope, actor=actor, courses=courses, **bounds)
    fetched = queries.database.arrow(query, FETCHED) if query else FETCHED.empty_table()
    if not (queries.restricted and len(fetched)):
        return fetched
    ((count, joined),) = queries.call(scope, *bounds.values())
    pairs = np.fromstring(joined or "", np.int64, sep=" ")
    if len(pairs) != 2 * count:
        raise DatabaseFailure("The server cut an answer short. Lower moodle.piece_rows.")
    ids, actors = pairs.reshape(-1, 2).T
    place = pd.Index(ids).get_indexer(numbers(fetched, "id"))
    # A row that was deleted between the two queries has no actor.
    kept = place >= 0
    return fetched.filter(kept).set_column(
        FETCHED.get_field_index("actor"), "actor", pa.array(actors[place[kept]])
    )
