"""`umplugin setup`, and its script, with stand-ins for the programs that would change this machine."""

import os
import subprocess
import tomllib

import pytest
from sqlalchemy import make_url

from tests.servers import MariaDB, PostgreSQL
from tests.sources.moodle.helpers import execute
from tests.support import umplugin
from umplugin.demo import load, simulate

CHANGING = ("useradd", "install", "runuser", "systemctl", "mariadb", "chown", "sleep")


@pytest.mark.parametrize(("kind", "public"), [("mariadb", ""), ("postgresql", "public")])
def test_the_folder_holds_an_installation_that_follows_moodles_settings(request, tmp_path, kind, public):
    # Its own, since an account's password holds for a whole server.
    server = {"mariadb": MariaDB, "postgresql": PostgreSQL}[kind]().__enter__()
    request.addfinalizer(lambda: server.__exit__(None, None, None))
    url = server.create_database()
    load(simulate(12), url)
    address, moodle, out = make_url(url), tmp_path / "my moodle", tmp_path / "out"
    values = {"dbtype": kind.replace("postgresql", "pgsql"), "dbhost": f"{address.host}:{address.port}"}
    values |= {"dbname": address.database, "dbuser": address.username, "dbpass": address.password or ""}
    values |= {"wwwroot": "https://moodle.example.org", "dataroot": tmp_path}
    for folder in (moodle / public / "blocks", moodle / "admin/cli", tmp_path / "bin"):
        folder.mkdir(parents=True)
    (moodle / "admin/cli/upgrade.php").touch()
    (moodle / public / "config.php").write_text("<?php require_once(__DIR__ . '/../config.php');")
    (moodle / "config.php").write_text("<?php " + "".join(f"$CFG->{k} = '{v}';" for k, v in values.items()))
    before = set(tmp_path.rglob("*"))

    done = umplugin("setup", moodle / public / "config.php", "--out", out, cwd=tmp_path)

    assert f"sh {out}/install.sh" in done.stdout, done.stderr
    assert set(tmp_path.rglob("*")) - before == {out, *out.iterdir()}
    assert out.stat().st_mode & 0o077 == 0
    settings = tomllib.loads((out / "umplugin.toml").read_text())
    password = make_url(settings["source"]).password
    assert password in (out / "account.sql").read_text()
    assert password not in done.stdout and settings["secret"] not in done.stdout
    assert "is not empty" in umplugin("setup", moodle / "config.php", "--out", out).stderr

    execute(url, "DELETE FROM mdl_block_instances")
    server.run_script(url, (out / "account.sql").read_bytes())
    assert "0 chosen of 1" in umplugin("check", "--config", out / "umplugin.toml").stdout
    execute(
        url,
        "INSERT INTO mdl_config_plugins (id, plugin, name, value) VALUES (999, "
        "'block_umplugin', 'categories', '0')",
    )
    assert "1 chosen of 1" in umplugin("check", "--config", out / "umplugin.toml").stdout

    for name in CHANGING:
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\necho {name} "$@"')
        (tmp_path / "bin" / name).chmod(0o755)
    script = (out / "install.sh").read_text().replace("/etc/umplugin.toml", str(tmp_path / "installed.toml"))
    (out / "install.sh").write_text(script)
    path = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    ran = subprocess.run(
        ["sh", out / "install.sh"], env=path, capture_output=True, text=True, check=True
    ).stdout
    assert f"--port={address.port}" in ran and "systemctl restart umplugin" in ran
    assert f"php {moodle}/admin/cli/upgrade.php" in ran
    assert (moodle / public / "blocks/umplugin/version.php").is_file()
    for source, code in ((settings["source"], 0), (settings["source"] + "_staging", 1)):
        (tmp_path / "installed.toml").write_text(f'source = "{source}"')
        assert subprocess.run(["sh", out / "install.sh"], env=path, check=False).returncode == code
