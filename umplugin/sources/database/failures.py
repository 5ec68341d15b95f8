"""What went wrong with a database, as a sentence with a cure."""

import re

import sqlalchemy as sa

from umplugin.core.errors import InputError
from umplugin.sources.database.address import describe


class DatabaseFailure(InputError):
    """The database refused or failed a query."""


class Unreachable(DatabaseFailure):
    """The connection could not be made, or was lost. Trying again may help."""


class Frozen(Unreachable):
    """The server keeps the connection open and says nothing. Asking again would only wait as long."""


class NoSuchDatabase(DatabaseFailure):
    """The database does not exist, or not for this account."""


# The first match wins. MySQL's errors are known by number, the others' by their words.
_CAUSES: tuple[tuple[str, type[DatabaseFailure], str], ...] = (
    (
        r"^\((1045|1698),|authentication failed|no password supplied|no pg_hba|role \S+ does not exist",
        DatabaseFailure,
        "The user name or password was refused by {place}. Check both, and that the account may connect "
        "from this machine.",
    ),
    (
        r"^\((1044|1049|1046),|database \S+ does not exist|unable to open database",
        NoSuchDatabase,
        "Cannot open {place}: it does not exist, or this account may not use it. Check the name, "
        "or apply the SQL that `umplugin check` prints.",
    ),
    ("file is not a database", DatabaseFailure, "Cannot open {place}: it is no database. Check the path."),
    (
        "invalid connection option",
        DatabaseFailure,
        "An option in the URL does not work ({detail}). Correct it.",
    ),
    (
        r"^\((1969|3024),|ERROR (1969|3024)|statement timeout|^interrupted",
        DatabaseFailure,
        "A query to {place} passed its time limit. Lower moodle.piece_rows and moodle.piece_courses, "
        "or raise moodle.query_seconds.",
    ),
    (
        r"^\((1142|1143|1305|1356|1370),|permission denied for|function \S+ does not exist|Unknown column",
        DatabaseFailure,
        "This account may not read all that is needed from {place} ({detail}). "
        "Run `umplugin check` as an administrator, and apply the SQL that it prints.",
    ),
    (
        r"^\((2003|2006|2013|1040|1053|1927),|ERROR (1053|1927)|connection|terminating|resolve host"
        r"|IoError|CodecError|database is locked",
        Unreachable,
        "Cannot reach {place} ({detail}). Check the host and the port, and that the server is running.",
    ),
)


def explain(error: BaseException, url: sa.URL) -> DatabaseFailure:
    text = str(getattr(error, "orig", error)).strip() or "connection closed"
    kind, sentence = next(
        ((kind, sentence) for pattern, kind, sentence in _CAUSES if re.search(pattern, text)),
        (DatabaseFailure, "A query to {place} failed ({detail}). Check the SOURCE with `umplugin check`."),
    )
    detail = re.sub(r"""^\(\d+, ['"](.*)['"]\)$""", r"\1", text.splitlines()[0])
    detail = re.sub(r".*\[Errno -?\d+\] ([^)]*).*", r"\1", detail)
    return kind(sentence.format(place=describe(url), detail=detail))
