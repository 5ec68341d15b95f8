"""The routines through which the restricted account reads what a grant cannot narrow to some rows.

They are not views, because a view breaks the site's backup once its table is gone, and on PostgreSQL
stops an upgrade from changing that table.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from umplugin.sources.moodle.queries import Queries, Sql
from umplugin.sources.moodle.schema import CONFIG_NAMES, PROFILE_FIELDS

_JOINED = {
    "mysql": "GROUP_CONCAT(id, ' ', {} SEPARATOR ' ')",
    "postgresql": "string_agg(id || ' ' || {}, ' ')",
}

_EMPTY = {"bigint": "0", "text": "''"}


class Routine(NamedTuple):
    name: str
    # Whole numbers, in the order of the call.
    parameters: tuple[str, ...]
    # With PostgreSQL's types.
    columns: str
    body: Sql | None


def _standard_profiles(queries: Queries, course: Sql | int) -> Sql:
    fields = (
        queries.sql(
            "profile_field",
            courses=course,
            name=name,
            value=Sql(f"u.{name}"),
            pattern=Sql(f"""'%"sf"%"{name}"%'"""),
        )
        for name in PROFILE_FIELDS.split()
    )
    return Sql("\nUNION ALL ".join(map(str, fields)))


_PROFILE = "userid bigint, field text, value text"
_OF_A_COURSE: dict[str, tuple[str, Callable[[Queries, Sql | int], Sql | None]]] = {
    "named_answers": (
        "instance bigint, userid bigint, handed_in bigint",
        lambda queries, course: queries.sql("named_answers", course=course),
    ),
    "standard_profiles": (_PROFILE, _standard_profiles),
    "custom_profiles": (
        _PROFILE,
        lambda queries, course: queries.sql("custom_profile_fields", courses=course),
    ),
}


def guarded_course_rows(queries: Queries, name: str, course: int) -> list[Any]:
    """One course's rows, by a routine or, for an account that may, by its query."""
    if queries.restricted:
        rows = queries.call(name, course)
    else:
        query = _OF_A_COURSE[name][1](queries, course)
        rows = queries.database.rows(query) if query else []
    return sorted(rows, key=lambda row: tuple(map(str, row)))


def routines(queries: Queries) -> Iterator[Routine]:
    """The body is None where the site lacks the table and nothing calls it."""
    yield Routine("config", (), "name text, value text", queries.sql("config", names=CONFIG_NAMES))
    yield Routine("plugin_config", (), "name text, value text", queries.sql("plugin_config"))
    for name, (columns, query) in _OF_A_COURSE.items():
        nothing = f"SELECT {', '.join(_EMPTY[column.split()[1]] for column in columns.split(', '))} LIMIT 0"
        yield Routine(name, ("given_course",), columns, query(queries, Sql("given_course")) or Sql(nothing))
    joined = Sql(_JOINED[queries.database.dialect].format(queries.sql("log_actor")))
    for scope, names in (("log_by_id", ("first", "beyond")), ("log_by_time", ("course", "first", "beyond"))):
        parameters = {name: Sql(f"given_{name}") for name in names}
        body = queries.sql("log_actors", scope, joined=joined, courses=Sql("courseid"), **parameters)
        yield Routine(scope, tuple(parameters.values()), "count bigint, actors text", body)
