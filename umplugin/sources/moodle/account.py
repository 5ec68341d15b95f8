"""The SQL for a database account that can read what umplugin needs, and nothing else."""

from collections.abc import Iterable, Iterator, Mapping

import sqlalchemy as sa

from umplugin.sources.moodle import schema
from umplugin.sources.moodle.queries import Queries, literal

ACCOUNT = "umplugin"
_SUFFIX = "_umplugin"
_FILTERS = {
    "config": f"name IN ({literal(schema.CONFIG_NAMES)})",
    "config_plugins": "plugin = 'tool_log' AND name = 'enabled_stores'",
}


def views_database(url: sa.URL) -> str:
    """On MariaDB and MySQL, the database that holds the views."""
    return f"{url.database}{_SUFFIX}"


def is_restricted(queries: Queries) -> bool:
    """Whether the connection sees Moodle through the views."""
    if queries.database.dialect == "mysql":
        return str(queries.database.url.database).endswith(_SUFFIX)
    return bool(queries.database.rows(f"SELECT 1 WHERE current_schema() = '{ACCOUNT}'"))


def readable_columns(queries: Queries, more: Mapping[str, str]) -> dict[str, list[str]]:
    """For each of the site's tables that is read, its columns, with any `more`."""
    kinds = [row.name for row in queries.rows("modules")]
    wanted = dict.fromkeys(kinds, schema.ACTIVITY_COLUMNS) | schema.REQUIRED | schema.OPTIONAL
    if "subsection" in queries.tables:
        wanted["course_sections"] += f" {schema.SUBSECTION_COLUMNS}"
    if "private_groups" not in queries.too_new:
        wanted["groups"] += f" {schema.GROUP_PRIVACY_COLUMNS}"
    return {
        table: f"id {wanted[table]} {more.get(table, '')}".split()
        for table in sorted(queries.tables.intersection(wanted))
    }


def account_sql(queries: Queries, password: str, more: Mapping[str, str]) -> Iterable[str]:
    """Statements that can be run again, after a new kind of activity is installed."""
    write = _mysql if queries.database.dialect == "mysql" else _postgresql
    return write(queries, literal(password), readable_columns(queries, more))


def _mysql(queries: Queries, password: str, columns: dict[str, list[str]]) -> Iterator[str]:
    url = queries.database.url
    quote = queries.database.engine.dialect.identifier_preparer.quote_identifier
    moodle, views = quote(str(url.database)), quote(views_database(url))
    ((client,),) = queries.database.rows("SELECT SUBSTRING_INDEX(USER(), '@', -1)")
    account = f"'{ACCOUNT}'@'{client}'"
    yield f"CREATE DATABASE IF NOT EXISTS {views} CHARACTER SET utf8mb4;"
    for table, names in columns.items():
        name = queries.table(table)
        yield _view(f"{views}.{name}", f"{moodle}.{name}", table, map(quote, names))
    yield f"CREATE USER IF NOT EXISTS {account} IDENTIFIED BY {password};"
    yield f"GRANT SELECT ON {views}.* TO {account};"


def _postgresql(queries: Queries, password: str, columns: dict[str, list[str]]) -> Iterator[str]:
    quote = queries.database.engine.dialect.identifier_preparer.quote_identifier
    database = quote(str(queries.database.url.database))
    ((moodle,),) = queries.database.rows(
        "SELECT relnamespace::regnamespace::text FROM pg_class WHERE oid = to_regclass(:name)",
        {"name": queries.table("course")},
    )
    yield (
        f"DO $$ BEGIN CREATE ROLE {ACCOUNT} LOGIN PASSWORD {password}; "
        "EXCEPTION WHEN duplicate_object THEN NULL; END $$;"
    )
    yield f"GRANT CONNECT ON DATABASE {database} TO {ACCOUNT};"
    yield f"CREATE SCHEMA IF NOT EXISTS {ACCOUNT};"
    yield f"GRANT USAGE ON SCHEMA {ACCOUNT}, {moodle} TO {ACCOUNT};"
    yield f"ALTER ROLE {ACCOUNT} IN DATABASE {database} SET search_path = {ACCOUNT}, {moodle};"
    yield f"REVOKE ALL ON ALL TABLES IN SCHEMA {moodle} FROM {ACCOUNT};"
    yield "-- Views only where rows must be hidden: a view stops a Moodle upgrade from widening its columns."
    for table, names in columns.items():
        name = queries.table(table)
        if table in _FILTERS:
            view = f"{ACCOUNT}.{name}"
            yield _view(f"{view} WITH (security_barrier)", f"{moodle}.{name}", table, names)
            yield f"GRANT SELECT ON {view} TO {ACCOUNT};"
        else:
            yield f"GRANT SELECT ({', '.join(map(quote, names))}) ON {moodle}.{name} TO {ACCOUNT};"


def _view(view: str, source: str, table: str, columns: Iterable[str]) -> str:
    where = f" WHERE {_FILTERS[table]}" if table in _FILTERS else ""
    return f"CREATE OR REPLACE VIEW {view} AS SELECT {', '.join(columns)} FROM {source}{where};"
