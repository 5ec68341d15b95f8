"""Writes all that an installation beside a Moodle needs into one folder, and changes nothing else."""

import json
import secrets
import shlex
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sqlalchemy import URL

from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.moodle.config_php import read_config_php
from umplugin.sources.moodle.report import account_url, report
from umplugin.web.block import write_zip

SETTINGS_FILE, HOME = "/etc/umplugin.toml", "/var/lib/umplugin"


def write_setup(source: str, settings: Settings, out: Path) -> list[str]:
    """Returns what is left to do."""
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty, and may hold a password that is in use. Give another --out.")
    site = MoodleSite(source, settings)
    if site.database.dialect == "sqlite" or site.queries.restricted:
        raise InputError("Give `setup` Moodle's config.php, or the URL of Moodle's own database account.")
    account = account_url(site)
    values = {
        "source": account.render_as_string(hide_password=False),
        "database": "@" + account.set(query={}).render_as_string().rpartition("@")[2],
        "secret": secrets.token_hex(32),
        "prefix": site.queries.prefix,
        "url": site.url,
        "settings": SETTINGS_FILE,
        "home": HOME,
        "python": sys.executable,
        "program": str(Path(sys.executable).with_name("umplugin")),
        "client": _local_client(account),
        **_moodle_folders(source, settings),
    }
    templates = Environment(
        loader=FileSystemLoader(str(files("umplugin.templates") / "setup")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(shell=shlex.quote, toml=lambda text: json.dumps(text, ensure_ascii=False))
    texts = {
        name.removesuffix(".jinja"): templates.get_template(name).render(values)
        for name in templates.list_templates()
    }
    texts["account.sql"] = "".join(f"{line}\n" for line in report(site, account))
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, text in texts.items():
        (out / name).touch(mode=0o600)
        (out / name).write_text(text, "utf-8")
    write_zip(out / "block_umplugin.zip")
    return list(_left_to_do(out, values))


def _local_client(account: URL) -> str:
    """The command that root administers the database with, if that is this machine's usual server."""
    if account.host not in (None, "localhost", "127.0.0.1", "::1"):
        return ""
    if account.get_backend_name() == "postgresql":
        port = [f"--port={account.port}"] * bool(account.port)
        psql = ["psql", "--quiet", "--set=ON_ERROR_STOP=1", *port, f"--dbname={account.database}"]
        return shlex.join(["runuser", "-u", "postgres", "--", *psql])
    # On another port, the client's usual socket would lead to some other server.
    socket = account.query.get("unix_socket")
    place = [f"--socket={socket}"] if socket else []
    if not socket and account.port not in (None, 3306):
        place = ["--protocol=tcp", f"--port={account.port}"]
    return " ".join(['"$(command -v mariadb || echo mysql)"', *map(shlex.quote, place)])


def _moodle_folders(source: str, settings: Settings) -> dict[str, str]:
    """Without them, the block is left to be uploaded."""
    if "://" not in source:
        config = read_config_php(Path(source), account_given=bool(settings.moodle.user))
        root = config.path.absolute().parent
        upgrade, dataroot = root / "admin/cli/upgrade.php", config.values.get("dataroot")
        for blocks in (root / "public/blocks", root / "blocks"):
            if blocks.is_dir() and upgrade.exists() and dataroot:
                return {"blocks": str(blocks), "upgrade": str(upgrade), "dataroot": dataroot}
    return {"blocks": ""}


def _left_to_do(out: Path, values: dict[str, Any]) -> Iterator[str]:
    if not values["client"]:
        yield f"Have the database's administrator run {out / 'account.sql'}."
    yield f"Read this, and run it as root:\n     sh {shlex.quote(str(out / 'install.sh'))}"
    if not values["blocks"]:
        yield f"Upload {out / 'block_umplugin.zip'} under Site administration > Plugins > Install plugins."
    yield (
        f"Paste the secret from {SETTINGS_FILE}, and choose categories, at\n"
        f"     {values['url']}/admin/settings.php?section=blocksettingumplugin"
    )
    yield (
        "Wait for the hourly run, or start one:\n"
        f"     runuser -u umplugin -- {shlex.quote(values['program'])} run --config {SETTINGS_FILE}"
    )
