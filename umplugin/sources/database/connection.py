"""Running queries: read-only, limited in time, retried, and as gently as the settings ask."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from functools import cached_property
from typing import Any, TypeVar

import pyarrow as pa
import sqlalchemy as sa

from umplugin.settings.moodle import MoodleSettings
from umplugin.sources.database import bulk
from umplugin.sources.database.address import describe
from umplugin.sources.database.engines import engine_for, guards
from umplugin.sources.database.failures import Frozen, Unreachable, explain

Rows = Sequence[Any]
Answer = TypeVar("Answer")

# How long after its own time limit a server that still works has said so.
GRACE_SECONDS = 5

_TABLES = {
    "mysql": "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
    "postgresql": "SELECT table_name FROM information_schema.tables"
    " WHERE table_schema = ANY(current_schemas(false))",
    "sqlite": "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')",
}
_ENCRYPTION = {
    "mysql": "SHOW SESSION STATUS LIKE 'Ssl_cipher'",
    "postgresql": "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
}


class Database:
    """Safe to pickle and to share between threads. Every error is a `DatabaseFailure`."""

    def __init__(self, url: sa.URL, settings: MoodleSettings) -> None:
        self.url = url
        self.settings = settings
        self.dialect = url.get_backend_name()
        self._has_answered = self._frozen = False
        self.close()  # Connections left by an earlier run may be to a file that was since replaced.

    @property
    def engine(self) -> sa.Engine:
        return engine_for(self.url, self.settings.query_seconds, self.settings.connect_seconds)

    def close(self) -> None:
        self.engine.dispose()

    def result(self, query: str, parameters: Mapping[str, Any] | None = None) -> tuple[list[str], Rows]:
        """Column names and rows. Without parameters the query goes to the server as it is."""

        def fetch() -> tuple[list[str], Rows]:
            with self.engine.connect() as connection:
                if parameters is None:
                    result = connection.exec_driver_sql(query, execution_options={"no_parameters": True})
                else:
                    result = connection.execute(sa.text(query), parameters)
                return list(result.keys()), result.all()

        return self._patiently(fetch)

    def rows(self, query: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        return self.result(query, parameters)[1]

    def arrow(self, query: str, schema: pa.Schema) -> pa.Table:
        """A large answer, by the fastest safe way."""
        if (address := self._bulk_address) and bulk.usable():

            def fetch() -> pa.Table:
                # connectorx would wait half a minute for a server that has gone.
                with self.engine.connect() as connection:
                    connection.exec_driver_sql("SELECT 1")
                return bulk.read_bulk(address, query, guards(self.url, self.settings.query_seconds))

            table = self._patiently(fetch)
            return table.cast(schema) if table.num_rows else schema.empty_table()
        columns = list(zip(*self.rows(query), strict=True))
        return pa.table(columns, schema=schema) if columns else schema.empty_table()

    def tables(self) -> set[str]:
        """The tables and views that this account can read."""
        return {name for (name,) in self.rows(_TABLES[self.dialect])}

    @cached_property
    def _bulk_address(self) -> str | None:
        if self.dialect not in _ENCRYPTION:
            return None
        return bulk.bulk_address(self.url, any(row[-1] for row in self.rows(_ENCRYPTION[self.dialect])))

    def _in_time(self, fetch: Callable[[], Answer]) -> Answer:
        """Neither libpq nor connectorx can give up on a silent server, so a thread waits in our place."""
        if self.dialect == "sqlite":
            return fetch()
        answer: Future[Answer] = Future()

        def ask() -> None:
            try:
                answer.set_result(fetch())
            except BaseException as error:
                answer.set_exception(error)

        seconds = max(self.settings.query_seconds, 0 if self._has_answered else self.settings.connect_seconds)
        if not self._frozen:
            threading.Thread(target=ask, daemon=True).start()
            if wait([answer], seconds + GRACE_SECONDS).done:
                return answer.result()
        self._frozen = True
        raise Frozen(
            f"No answer came from {describe(self.url)} within moodle.query_seconds. Check "
            "that the server works."
        )

    def _patiently(self, fetch: Callable[[], Answer]) -> Answer:
        retries = 0
        while True:
            started = time.monotonic()
            try:
                answer = self._in_time(fetch)
            except (sa.exc.DBAPIError, RuntimeError) as error:  # connectorx raises RuntimeError.
                failure = explain(error, self.url)
                # A server that never answered is more likely misnamed than restarting.
                passing = isinstance(failure, Unreachable) and self._has_answered
                if not passing or retries == self.settings.retries:
                    raise failure from None
                time.sleep(self.settings.retry_seconds * 2**retries)
                retries += 1
            else:
                self._has_answered = True
                if self.settings.rest:
                    time.sleep(self.settings.rest * (time.monotonic() - started))
                return answer
