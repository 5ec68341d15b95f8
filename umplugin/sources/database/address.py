"""From a SOURCE to the URL of a database."""

import sqlalchemy as sa

from umplugin.core.errors import InputError
from umplugin.settings.moodle import MoodleSettings

_DRIVERS = {
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
    "postgresql": "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
    "sqlite": "sqlite",
}


def is_database(source: str) -> bool:
    """Whether a SOURCE is a URL or Moodle's config.php, rather than files."""
    return "://" in source or source.lower().endswith(".php")


def database_url(source: str | sa.URL, settings: MoodleSettings) -> sa.URL:
    """The URL with our driver for its kind of server, and the account from the settings if any."""
    try:
        url = sa.make_url(source)
        if "@" in (url.host or ""):
            raise ValueError("the rest of a password")
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            "The database URL cannot be read. Write it as mysql://USER:PASSWORD@HOST/DATABASE, "
            "with an @ in the password as %40."
        ) from None
    url = url.set(drivername=_DRIVERS.get(url.get_backend_name(), url.drivername))
    if url.drivername == "sqlite":
        return url
    return url.set(username=settings.user or None, password=settings.password or None)


def describe(url: sa.URL) -> str:
    """Where the database is, without any password."""
    if url.drivername == "sqlite":
        return f"the SQLite file {url.database}"
    place = url.query.get("unix_socket") or url.query.get("host") or url.host or "localhost"
    return f"the database {url.database or '(none named)'} at {place}{f':{url.port}' if url.port else ''}"
