"""Writes a simulated site into an empty SQLite, MariaDB or PostgreSQL database."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from umplugin.demo.schema import sql_indexes, sql_table
from umplugin.demo.site import Site

_ROWS_AT_A_TIME = 250_000


def write_sqlite(site: Site, path: Path, prefix: str = "mdl_") -> str:
    """Write a new SQLite file and return its URL."""
    url = sa.URL.create("sqlite", database=str(path.resolve()))
    load(site, url, prefix)
    return url.render_as_string()


def load(site: Site, url: str | sa.URL, prefix: str = "mdl_") -> None:
    """Create and fill the tables. It fails, and replaces nothing, where one already exists."""
    backend = sa.make_url(url).get_backend_name()
    insert = {"sqlite": _insert_sqlite, "postgresql": _copy_postgresql}.get(backend, _load_mariadb)
    options = {"local_infile": True} if insert is _load_mariadb else {}
    engine = sa.create_engine(url, connect_args=options, poolclass=sa.NullPool)
    tables = {name: sql_table(name, prefix) for name in site.tables}
    with engine.begin() as connection:
        if backend == "sqlite":
            connection.exec_driver_sql("PRAGMA synchronous = OFF")
        for table in tables.values():
            table.create(connection)
        for name, table in tables.items():
            for piece in _pieces(site.tables[name]):
                insert(connection, table, piece)
            for index in sql_indexes(name, table):
                index.create(connection)
            analyse = "ANALYZE TABLE" if insert is _load_mariadb else "ANALYZE"
            connection.exec_driver_sql(f"{analyse} {_quoted(connection, table)}")


def _pieces(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for start in range(0, len(frame), _ROWS_AT_A_TIME):
        yield frame.iloc[start : start + _ROWS_AT_A_TIME]


def _quoted(connection: sa.Connection, table: sa.Table) -> str:
    return connection.dialect.identifier_preparer.format_table(table)


def _csv(piece: pd.DataFrame) -> bytes:
    """Text is quoted, so an unquoted empty cell is NULL."""
    sink = pa.BufferOutputStream()
    rows = pa.Table.from_pandas(piece, preserve_index=False)
    pyarrow.csv.write_csv(rows, sink, pyarrow.csv.WriteOptions(include_header=False))
    return sink.getvalue().to_pybytes()


def _insert_sqlite(connection: sa.Connection, table: sa.Table, piece: pd.DataFrame) -> None:
    columns = [piece[name].to_numpy(object, na_value=None).tolist() for name in piece]
    marks = ", ".join("?" * len(columns))
    statement = f"INSERT INTO {_quoted(connection, table)} VALUES ({marks})"
    connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def _copy_postgresql(connection: sa.Connection, table: sa.Table, piece: pd.DataFrame) -> None:
    name = _quoted(connection, table)
    with connection.connection.cursor().copy(f"COPY {name} FROM STDIN (FORMAT csv)") as copy:
        copy.write(_csv(piece))
    # COPY leaves the id sequence behind, which would break a later INSERT.
    sequence = sa.func.pg_get_serial_sequence(name, "id")
    connection.execute(sa.select(sa.func.setval(sequence, int(piece["id"].iloc[-1]))))


def _load_mariadb(connection: sa.Connection, table: sa.Table, piece: pd.DataFrame) -> None:
    targets = ", ".join(f"@{c.name}" if c.nullable else f"`{c.name}`" for c in table.columns)
    nulls = ", ".join(f"`{c.name}` = NULLIF(@{c.name}, '')" for c in table.columns if c.nullable)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(_csv(piece))
        file.flush()
        connection.exec_driver_sql(
            f"LOAD DATA LOCAL INFILE %s INTO TABLE {_quoted(connection, table)} "
            "CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '' "
            f"({targets}) {'SET ' + nulls if nulls else ''}",
            (file.name,),
        )
