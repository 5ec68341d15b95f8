"""The SQL for a database account that can read what umplugin needs, and nothing else."""

from collections.abc import Iterable, Iterator, Mapping

from umplugin.sources.moodle import schema
from umplugin.sources.moodle.queries import Queries, literal
from umplugin.sources.moodle.routines import routines
from umplugin.sources.moodle.schema import ACCOUNT


def readable_columns(queries: Queries, more: Mapping[str, str]) -> dict[str, list[str]]:
    """For each of the site's tables that the account may read, its columns, with any `more`."""
    kinds = [row.name for row in queries.rows("modules")]
    wanted = dict.fromkeys(kinds, schema.ACTIVITY_COLUMNS) | schema.REQUIRED | schema.OPTIONAL
    if "subsection" in queries.tables:
        wanted["course_sections"] += f" {schema.SUBSECTION_COLUMNS}"
    if "private_groups" not in queries.too_new:
        wanted["groups"] += f" {schema.GROUP_PRIVACY_COLUMNS}"
    return {
        table: [
            column
            for column in f"id {wanted[table]} {more.get(table, '')}".split()
            if column not in schema.GUARDED_COLUMNS.get(table, "").split()
        ]
        for table in sorted(queries.tables.intersection(wanted).difference(schema.GUARDED_TABLES))
    }


def account_sql(queries: Queries, password: str, more: Mapping[str, str]) -> Iterable[str]:
    """Statements that can be run again, after a new kind of activity is installed."""
    write = _mysql if queries.database.dialect == "mysql" else _postgresql
    return write(queries, literal(password), readable_columns(queries, more))


def _mysql(queries: Queries, password: str, columns: dict[str, list[str]]) -> Iterator[str]:
    url = queries.database.url
    quote = queries.database.engine.dialect.identifier_preparer.quote_identifier
    moodle, own = quote(str(url.database)), queries.routines_database
    ((client,),) = queries.database.rows("SELECT SUBSTRING_INDEX(USER(), '@', -1)")
    account = f"'{ACCOUNT}'@'{client}'"
    yield f"CREATE DATABASE IF NOT EXISTS {own} CHARACTER SET utf8mb4;"
    yield f"USE {own};"
    yield "-- No view may stay here: one whose table is gone makes a dump of the server fail."
    yield "SET SESSION group_concat_max_len = 1000000;"
    yield (
        "SET @statement = (SELECT COALESCE(CONCAT('DROP VIEW ', GROUP_CONCAT('`', table_name, '`')), 'DO 0') "
        "FROM information_schema.views WHERE table_schema = DATABASE());"
    )
    yield "PREPARE statement FROM @statement; EXECUTE statement;"
    yield f"CREATE USER IF NOT EXISTS {account} IDENTIFIED BY {password};"
    yield f"REVOKE ALL PRIVILEGES, GRANT OPTION FROM {account};"
    for routine in routines(queries.within(moodle)):
        name = queries.routine(routine.name)
        yield f"DROP PROCEDURE IF EXISTS {name};"
        if routine.body:
            parameters = ", ".join(f"{parameter} BIGINT" for parameter in routine.parameters)
            yield f"CREATE PROCEDURE {name}({parameters}) READS SQL DATA\n{routine.body};"
            yield f"GRANT EXECUTE ON PROCEDURE {name} TO {account};"
    for table, names in columns.items():
        yield (
            f"GRANT SELECT ({', '.join(map(quote, names))}) ON {moodle}.{queries.table(table)} TO {account};"
        )


def _postgresql(queries: Queries, password: str, columns: dict[str, list[str]]) -> Iterator[str]:
    quote = queries.database.engine.dialect.identifier_preparer.quote_identifier
    database = quote(str(queries.database.url.database))
    ((moodle, owner),) = queries.database.rows(
        "SELECT relnamespace::regnamespace::text, relowner::regrole::text FROM pg_class "
        "WHERE oid = to_regclass(:name)",
        {"name": queries.table("course")},
    )
    yield (
        f"DO $$ BEGIN CREATE ROLE {ACCOUNT} LOGIN PASSWORD {password}; "
        "EXCEPTION WHEN duplicate_object THEN NULL; END $$;"
    )
    yield f"GRANT CONNECT ON DATABASE {database} TO {ACCOUNT};"
    yield f"CREATE SCHEMA IF NOT EXISTS {ACCOUNT};"
    yield f"ALTER SCHEMA {ACCOUNT} OWNER TO {owner};"
    yield "-- No view may stay here: it would stop a Moodle upgrade from changing its table."
    views = ", ".join(f"{ACCOUNT}.{queries.table(table)}" for table in ("config", "config_plugins"))
    yield f"DROP VIEW IF EXISTS {views};"
    yield f"GRANT USAGE ON SCHEMA {ACCOUNT}, {moodle} TO {ACCOUNT};"
    yield f"ALTER ROLE {ACCOUNT} IN DATABASE {database} SET search_path = {moodle};"
    yield f"REVOKE ALL ON ALL TABLES IN SCHEMA {moodle} FROM {ACCOUNT};"
    for routine in routines(queries.within(moodle)):
        name = queries.routine(routine.name)
        yield f"DROP FUNCTION IF EXISTS {name};"
        if routine.body:
            parameters = ", ".join(f"{parameter} bigint" for parameter in routine.parameters)
            yield (
                f"CREATE FUNCTION {name}({parameters}) RETURNS TABLE ({routine.columns}) LANGUAGE sql STABLE "
                "SECURITY DEFINER SET search_path = pg_catalog, pg_temp\nAS $$ "
                f"{routine.body} $$;"
            )
            # It runs with its owner's rights, which must be Moodle's and not a superuser's.
            yield f"ALTER FUNCTION {name} OWNER TO {owner};"
            yield f"REVOKE ALL ON FUNCTION {name} FROM PUBLIC;"
            yield f"GRANT EXECUTE ON FUNCTION {name} TO {ACCOUNT};"
    for table, names in columns.items():
        yield (
            f"GRANT SELECT ({', '.join(map(quote, names))}) ON {moodle}.{queries.table(table)} TO {ACCOUNT};"
        )
