"""Connections that can only read, with a time limit on each query."""

import os
import sqlite3
import time
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from umplugin.core.errors import InputError

_SQLITE_STEPS_BETWEEN_CHECKS = 50_000


def guards(url: sa.URL, seconds: float) -> list[str]:
    """The statements that make a MySQL session, or one PostgreSQL transaction, safe."""
    milliseconds = round(seconds * 1000)
    if url.get_backend_name() == "mysql":
        # Each server skips the other's comment.
        limit = (
            f"/*M!100100 max_statement_time = {seconds} */ /*!50708 max_execution_time = {milliseconds} */"
        )
        return ["SET SESSION TRANSACTION READ ONLY", f"SET SESSION group_concat_max_len = {2**30}, {limit}"]
    if url.get_backend_name() == "postgresql":
        # Local to the transaction: behind PgBouncer a session's settings would reach Moodle itself.
        return [
            "SET TRANSACTION READ ONLY",
            f"SET LOCAL statement_timeout = {milliseconds}",
            "SET LOCAL enable_seqscan = off",
            "SET LOCAL jit = off",
        ]
    return []


def engine_for(url: sa.URL, query_seconds: float, connect_seconds: int) -> sa.Engine:
    """This process's engine for a database, so that a worker keeps its connection between courses."""
    return _engine(url, query_seconds, connect_seconds, os.getpid())


@lru_cache(maxsize=8)
def _engine(url: sa.URL, query_seconds: float, connect_seconds: int, _process: int) -> sa.Engine:
    build = {"mysql": _mysql, "postgresql": _postgresql, "sqlite": _sqlite}.get(url.get_backend_name())
    try:
        return build(url, query_seconds, connect_seconds) if build else sa.create_engine(url)
    except (ImportError, sa.exc.NoSuchModuleError):
        cure = "pip install 'umplugin[postgresql]'" if build else "its SQLAlchemy driver"
        raise InputError(f"There is no driver for {url.drivername} databases. Install {cure}.") from None


def _mysql(url: sa.URL, query_seconds: float, connect_seconds: int) -> sa.Engine:
    engine = sa.create_engine(
        url.update_query_dict({"charset": "utf8mb4"}),
        isolation_level="AUTOCOMMIT",
        pool_reset_on_return=None,
        max_overflow=-1,
        connect_args={"connect_timeout": connect_seconds, "read_timeout": query_seconds + connect_seconds},
    )

    @sa.event.listens_for(engine, "do_connect")
    def connect(dialect: sa.Dialect, _record: object, arguments: Any, options: Any) -> Any:
        try:
            return dialect.connect(*arguments, **options)
        except (TypeError, OSError) as error:
            raise InputError(f"An option in the database URL does not work ({error}). Correct it.") from None

    @sa.event.listens_for(engine, "connect")
    def guard(connection: Any, _record: object) -> None:
        for statement in guards(url, query_seconds):
            connection.cursor().execute(statement)

    return engine


def _postgresql(url: sa.URL, query_seconds: float, connect_seconds: int) -> sa.Engine:
    options = {"connect_timeout": connect_seconds, "prepare_threshold": None, "keepalives_idle": 60}
    engine = sa.create_engine(url, connect_args=options, client_encoding="utf8", max_overflow=-1)

    @sa.event.listens_for(engine, "engine_connect")
    def guard(connection: sa.Connection) -> None:
        connection.exec_driver_sql("; ".join(guards(url, query_seconds)))

    return engine


def _sqlite(url: sa.URL, query_seconds: float, connect_seconds: int) -> sa.Engine:
    address = f"{Path(url.database or '').resolve().as_uri()}?mode=ro"

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(address, uri=True, timeout=connect_seconds, check_same_thread=False)
        connection.create_function("row_checksum", -1, lambda *row: zlib.crc32(repr(row).encode()))
        return connection

    engine = sa.create_engine("sqlite://", creator=connect, poolclass=sa.QueuePool, max_overflow=-1)

    @sa.event.listens_for(engine, "checkout")
    def start_clock(connection: sqlite3.Connection, *_: object) -> None:
        deadline = time.monotonic() + query_seconds
        connection.set_progress_handler(lambda: time.monotonic() > deadline, _SQLITE_STEPS_BETWEEN_CHECKS)

    return engine
