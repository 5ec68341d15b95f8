"""Moodle's config.php, read as text and never run."""

import os
import re
import ssl
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from umplugin.core.errors import InputError

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_COMMENT = re.compile(rf"({_STRING})|/\*.*?\*/|(?://|#)[^\n]*", re.S)
_ASSIGNMENT = re.compile(rf"\$CFG->(\w+)\s*=(?!=)\s*((?:{_STRING}|[^;'\"])*?)\s*;", re.S)
_OPTION = rf"""['"](dbport|dbsocket|ssl)['"]\s*(?:=>|\]\s*=)\s*((?:{_STRING}|\((?:{_STRING})\)|[^,;)\]])*)"""
_REPLICAS = re.compile(r"""['"]instance['"]\s*=>\s*(?:\[|array\s*\()(?:[^][()]|[\[(][^][()]*[\])])*[\])]""")
_ENVIRONMENT = re.compile(
    rf"(?:getenv\(|\$_ENV\[|\$_SERVER\[)\s*({_STRING})\s*[)\]](?:\s*\?[:?]\s*(.+))?", re.S
)
_BACKENDS = {"mariadb": "mysql", "mysqli": "mysql", "auroramysql": "mysql", "pgsql": "postgresql"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class SiteConfig:
    path: Path
    url: sa.URL
    # Every plain `$CFG` value but the password. They override the config table, as in Moodle.
    values: dict[str, str]


def read_config_php(path: Path, account_given: bool = False) -> SiteConfig:
    """With `account_given`, the file's own user and password need not be readable."""
    try:
        text = _COMMENT.sub(lambda match: match[1] or "", path.read_text("utf-8", errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path, or give a URL.") from None
    written = dict(_ASSIGNMENT.findall(text)) | dict(re.findall(_OPTION, _REPLICAS.sub("", text), re.S))
    if "dbtype" not in written:
        # From Moodle 5.1, the one in the web server's folder only loads the one above it.
        if (folder := path.absolute().parent).name == "public" and (folder.parent / path.name).exists():
            return read_config_php(folder.parent / path.name, account_given)
        raise InputError(f"{path} sets no $CFG->dbtype. Give Moodle's main config.php, or a database URL.")
    values = {name: value for name, code in written.items() if (value := _value(code.strip())) is not None}
    needed = [
        "dbtype",
        "dbhost",
        "dbname",
        "dbport",
        "prefix",
        *(() if account_given else ("dbuser", "dbpass")),
    ]
    if computed := [name for name in needed if name in written and name not in values]:
        raise InputError(
            f"{path} works out {computed[0]} in PHP or takes it from a variable that is not set here. "
            "Give a database URL instead."
        )
    return SiteConfig(path, _url(values, path), {name: values[name] for name in values.keys() - {"dbpass"}})


def _value(code: str) -> str | None:
    """A literal or an environment variable; None for anything that only PHP could work out."""
    if re.fullmatch(_STRING, code, re.S):
        if code[0] == "'":
            return re.sub(r"\\([\\'])", r"\1", code[1:-1])
        if re.search(r"\$[A-Za-z_{]", re.sub(r"\\.", "", code)):
            return None
        return re.sub(r"\\([\\\"$ntr])", lambda match: _ESCAPES.get(match[1], match[1]), code[1:-1])
    if variable := _ENVIRONMENT.fullmatch(code):
        value = os.environ.get(variable[1][1:-1])
        return value or _value(variable[2].strip()) if variable[2] else value
    return code if code.isdecimal() else {"true": "1", "false": "", "null": ""}.get(code.lower())


def _url(values: dict[str, str], path: Path) -> sa.URL:
    backend = _BACKENDS.get(values["dbtype"])
    if backend is None:
        raise InputError(f"{path} names a {values['dbtype']} database. Use MariaDB, MySQL or PostgreSQL.")
    host, port = values.get("dbhost") or "localhost", values.get("dbport", "")
    if with_port := re.fullmatch(r"([^:]+):(\d+)", host):
        host, port = with_port.groups()
    socket, tls = values.get("dbsocket", ""), values.get("ssl", "")
    options = {}
    if backend == "postgresql":
        if socket not in ("", "0") and host in ("localhost", "127.0.0.1"):
            host = socket if "/" in socket else "/var/run/postgresql"
        if host.startswith("/"):
            options["host"], host = host, ""
        if tls:
            options["sslmode"] = tls
    elif "/" in socket and host == "localhost":
        options["unix_socket"] = socket
    elif tls:
        # Moodle verifies the server's certificate unless the host is an IP address.
        if re.fullmatch(r"[\d.]+|.*:.*", host):
            options["ssl_check_hostname"] = "false"
        else:
            options["ssl_capath"] = ssl.get_default_verify_paths().openssl_capath
    account = values.get("dbuser"), values.get("dbpass")
    number = int(port) if port.isdecimal() else None
    return sa.URL.create(backend, *account, host or None, number, values.get("dbname"), options)
