"""Fixtures: throwaway database servers, and the sample Moodle site in each kind of database.

`mariadb` and `postgresql` are servers (see tests/servers.py). The `sample_*` fixtures are URLs
that the whole session shares, so leave those databases unchanged; `own_sample` is a private copy.
"""

import gzip
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.servers import MariaDB, MissingProgram, MySQL, PostgreSQL

SAMPLE_AS_OF = 1765270852
SQLITE_TYPES = {"int": "BIGINT", "decimal": "NUMERIC(10, 5)", "double": "FLOAT"}
ESCAPES = {"n": "\n", "r": "\r", "0": "", "Z": "\x1a", "'": "''"}


def dump_to_sqlite(dump: Path, target: Path):
    """Load a mariadb-dump file, with its indexes, into a new SQLite file."""
    text = gzip.decompress(dump.read_bytes()).decode()
    with closing(sqlite3.connect(target)) as database, database:
        for table, body in re.findall(r"CREATE TABLE `(\w+)` \((.*?)\n\) ", text, re.S):
            columns = [
                f'"{name}" {_sqlite_type(name, kind)}'
                for name, kind in re.findall(r"^  `(\w+)` (\w+)", body, re.M)
            ]
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            for index, keys in re.findall(r"KEY `(\w+)` (\(.*\))", body):
                database.execute(f"CREATE INDEX {index} ON {table} {keys}")
        for insert in re.findall(r"^INSERT INTO .*?\);$", text, re.S | re.M):
            database.execute(re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[1]), insert))


def _sqlite_type(name, kind):
    if name == "id":
        return "INTEGER PRIMARY KEY"
    return next((ours for theirs, ours in SQLITE_TYPES.items() if kind.endswith(theirs)), "TEXT")


def copy_to_postgresql(sqlite_url, url):
    """Copy every table of a SQLite database, with its indexes, into PostgreSQL."""
    source, target = (sa.create_engine(u, poolclass=sa.NullPool) for u in (sqlite_url, url))
    schema = sa.MetaData()
    schema.reflect(source)
    schema.create_all(target)
    with source.connect() as reading, target.begin() as writing:
        cursor = writing.connection.cursor()
        for table in schema.tables:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in reading.exec_driver_sql(f"SELECT * FROM {table}"):
                    copy.write_row(row)
    with target.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")


def _serve(server):
    try:
        with server:
            yield server
    except MissingProgram as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def mariadb(pytestconfig):
    yield from _serve(MySQL() if pytestconfig.getoption("mysql") else MariaDB())


@pytest.fixture(scope="session")
def postgresql():
    yield from _serve(PostgreSQL())


@pytest.fixture(scope="session")
def sample_dump(shared):
    return shared / "moodle-site" / "moodle-4.5.6.sql.gz"


@pytest.fixture(scope="session")
def sample_sqlite(sample_dump, tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "site.sqlite"
    dump_to_sqlite(sample_dump, path)
    return f"sqlite:///{path}"


@pytest.fixture(scope="session")
def sample_mariadb(mariadb, sample_dump):
    url = mariadb.create_database()
    mariadb.run_script(url, gzip.decompress(sample_dump.read_bytes()))
    return url


@pytest.fixture(scope="session")
def sample_postgresql(postgresql, sample_sqlite):
    url = postgresql.create_database()
    copy_to_postgresql(sample_sqlite, url)
    return url


@pytest.fixture
def own_sample(sample_sqlite, tmp_path):
    return f"sqlite:///{shutil.copy(sa.make_url(sample_sqlite).database, tmp_path)}"
