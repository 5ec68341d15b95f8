"""The queries in sql/moodle, filled in for one site.

In a query, `{user}` is a table and `:courses` a value: a number, a word, a list of those, or `Sql`.
`<name>` stands for the text of another file.
"""

import re
from collections.abc import Iterable
from copy import copy
from functools import cache
from importlib.resources import files
from typing import Any

import sqlalchemy as sa

from umplugin.core.errors import InputError
from umplugin.sources.database.address import describe
from umplugin.sources.database.connection import Database, Rows
from umplugin.sources.moodle.schema import ACCOUNT, REQUIRED, ROUTINES_SUFFIX

_TABLE = re.compile(r"\{(\w+)\}")
_VALUE = re.compile(r"(?<![:\w]):(\w+)")


class Sql(str):
    """A piece of a query, which goes in as it is."""


class Queries:
    _place = ""

    def __init__(self, database: Database, prefix: str) -> None:
        self.database = database
        self.prefix = prefix
        # Queries that name columns which this version of Moodle lacks.
        self.too_new: set[str] = set()
        names = database.tables()
        self.tables = frozenset(name.removeprefix(prefix) for name in names if name.startswith(prefix))
        # The restricted account is granted nothing of that table.
        self.restricted = (
            database.dialect != "sqlite" and "config" not in self.tables and "course" in self.tables
        )
        if missing := sorted(REQUIRED.keys() - self.tables - ({"config"} if self.restricted else set())):
            raise InputError(_why_missing(missing[0], prefix, names, database.url))

    def table(self, name: str) -> str:
        """A table's name as a query spells it. Without a prefix, `user` and `groups` are keywords."""
        quote = "`" if self.database.dialect == "mysql" else '"'
        return self._place + (
            self.prefix + name if self.prefix.islower() else f"{quote}{self.prefix}{name}{quote}"
        )

    def within(self, place: str) -> "Queries":
        """The same, with the quoted name of a database or schema before each table's."""
        qualified = copy(self)
        qualified._place = f"{place}."
        return qualified

    def sql(self, *names: str, activity: str = "", **values: Any) -> Sql | None:
        """The named files as one query, or None if the site lacks one of its tables."""
        text = "\n".join(map(_text, names)).replace("{activity}", f"{{{activity}}}")
        if self.too_new.intersection(names) or not self.tables.issuperset(_TABLE.findall(text)):
            return None
        text = _TABLE.sub(lambda match: self.table(match[1]), text)
        return Sql(_VALUE.sub(lambda match: literal(values[match[1]]), text))

    def rows(self, name: str, **values: Any) -> Rows:
        query = self.sql(name, **values)
        return self.database.rows(query) if query else []

    def guarded_rows(self, name: str, **values: Any) -> Rows:
        """Of a query that the restricted account can only have a routine run."""
        return self.call(name) if self.restricted else self.rows(name, **values)

    def routine(self, name: str) -> str:
        if self.database.dialect == "postgresql":
            return f"{ACCOUNT}.{name}"
        return f"{self.routines_database}.{name}"

    @property
    def routines_database(self) -> str:
        """On MariaDB and MySQL, quoted."""
        name = f"{self.database.url.database}{ROUTINES_SUFFIX}"
        return f"`{name.replace('`', '``')}`"

    def call(self, name: str, *arguments: int) -> Rows:
        verb = "CALL" if self.database.dialect == "mysql" else "SELECT * FROM"
        return self.database.rows(f"{verb} {self.routine(name)}({', '.join(map(literal, arguments))})")


class ExternalLog(Queries):
    """The queries about the log, for the table that Moodle's external log store writes to."""

    def __init__(self, database: Database, name: str) -> None:
        if name not in database.tables():
            raise InputError(
                f"There is no table {name!r} in {describe(database.url)}. moodle.log_url must lead to the "
                "database of Moodle's External database log, which names the table in its settings."
            )
        self.database, self.too_new, self.restricted = database, set(), False
        self.tables = frozenset(["logstore_standard_log"])
        self._name = database.engine.dialect.identifier_preparer.quote_identifier(name)

    def table(self, name: str) -> str:
        return self._name


def literal(value: Any) -> str:
    """Values are written into the query, since connectorx takes no parameters; so they must be plain."""
    if isinstance(value, Sql):
        return value
    if isinstance(value, str):
        if not re.fullmatch(r"[\w/:]*", value):
            raise ValueError(f"{value!r} cannot be written into a query")
        return f"'{value}'"
    if isinstance(value, Iterable):
        return ", ".join(map(literal, value)) or "NULL"
    return str(int(value))


@cache
def _text(name: str) -> str:
    lines = (
        (files("umplugin.sql").joinpath("moodle", *f"{name}.sql".split("/"))).read_text("utf-8").splitlines()
    )
    text = "\n".join(line for line in lines if not line.startswith("--"))
    return re.sub(r"<(\w+)>", lambda name: _text(name[1]), text)


def _why_missing(table: str, prefix: str, names: set[str], url: sa.URL) -> str:
    problem = f"There is no table {prefix}{table} in {describe(url)}."
    if f"{prefix}course_modules" in names:
        return f"{problem} Grant it to this account with the SQL that `umplugin check` prints."
    if found := sorted(
        name.removesuffix("course_modules") for name in names if name.endswith("course_modules")
    ):
        return f"{problem} The table prefix there is {found[0]!r}: add --set moodle.prefix={found[0]}"
    return (
        f"{problem} Check the database's name and the prefix (moodle.prefix), and what the account may read."
    )
