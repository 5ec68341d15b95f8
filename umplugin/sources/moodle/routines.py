"""The routines through which the restricted account reads what a grant cannot narrow to some rows.

They are not views, because a view breaks the site's backup once its table is gone, and on PostgreSQL
stops an upgrade from changing that table.
"""

from collections.abc import Iterator
from typing import NamedTuple

from umplugin.sources.moodle.queries import Queries, Sql
from umplugin.sources.moodle.schema import CONFIG_NAMES

_JOINED = {
    "mysql": "GROUP_CONCAT(id, ' ', {} SEPARATOR ' ')",
    "postgresql": "string_agg(id || ' ' || {}, ' ')",
}


class Routine(NamedTuple):
    name: str
    # Whole numbers, in the order of the call.
    parameters: tuple[str, ...]
    # With PostgreSQL's types.
    columns: str
    body: Sql | None


def routines(queries: Queries) -> Iterator[Routine]:
    """The body is None where the site lacks the table."""
    yield Routine("config", (), "name text, value text", queries.sql("config", names=CONFIG_NAMES))
    yield Routine("log_stores", (), "value text", queries.sql("log_stores"))
    joined = Sql(_JOINED[queries.database.dialect].format(queries.sql("log_actor")))
    for scope, names in (("log_by_id", ("first", "beyond")), ("log_by_time", ("course", "first", "beyond"))):
        parameters = {name: Sql(f"given_{name}") for name in names}
        body = queries.sql("log_actors", scope, joined=joined, courses=Sql("courseid"), **parameters)
        yield Routine(scope, tuple(parameters.values()), "count bigint, actors text", body)
