"""Many rows straight into Arrow, through connectorx, where it can honour the URL."""

import os

import pyarrow as pa
import sqlalchemy as sa

# connectorx silently ignores options that it does not know, so only these may be present.
_HARMLESS = {"charset", "connect_timeout", "application_name"}
_POSTGRESQL_MODES = ("disable", "prefer", "require")
_first_process: list[int] = []


def bulk_address(url: sa.URL, encrypted: bool) -> str | None:
    """The same database as connectorx spells it, or None if the connection would not be as safe.

    `encrypted` tells whether the driver's own connection uses TLS.
    """
    options = {name: str(value) for name, value in url.query.items() if name not in _HARMLESS}
    backend, host = url.get_backend_name(), url.host or "localhost"
    if backend == "mysql" and options.keys() == {"unix_socket"}:
        options = {"socket": options["unix_socket"]}
    elif backend == "mysql" and options.keys() <= {"ssl_ca", "ssl_check_hostname"}:
        options = {"prefer_socket": "false", **(_mysql_tls(options) if encrypted else {})}
    elif backend == "postgresql" and options.keys() <= {"sslmode"} and url.host and url.username:
        # libpq also takes a password and TLS options from its environment and files.
        implicit = url.password is None or any(name.startswith("PG") for name in os.environ)
        if implicit or options.get("sslmode", "prefer") not in _POSTGRESQL_MODES:
            return None
        options = {"sslmode": "require" if encrypted else "disable"}
    else:
        return None
    return url.set(drivername=backend, host=host, query=options).render_as_string(hide_password=False)


def _mysql_tls(options: dict[str, str]) -> dict[str, str]:
    if "ssl_ca" not in options:
        return {"ssl-mode": "required"}
    any_name = options.get("ssl_check_hostname", "").lower() in ("false", "no", "off", "n", "f", "0")
    return {"ssl-mode": "verify_ca" if any_name else "verify_identity", "ssl-ca": options["ssl_ca"]}


def usable() -> bool:
    """False in a fork of a process that used connectorx, whose threads the fork did not inherit."""
    return _first_process in ([], [os.getpid()])


def read_bulk(address: str, query: str, guards: list[str]) -> pa.Table:
    os.environ.setdefault("RUST_LOG", "off")
    import connectorx

    _first_process[:] = [os.getpid()]
    before = ["BEGIN", *guards] if address.startswith("postgresql") else guards
    return connectorx.read_sql(address, query, return_type="arrow", pre_execution_query=before)
