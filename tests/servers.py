"""Throwaway MariaDB and PostgreSQL servers on loopback, for tests and benchmarks."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import sqlalchemy as sa

STARTUP_SECONDS = 120


class MissingProgram(Exception):
    """The server is not installed; the message says what to install."""


def find_program(name, package):
    # Debian keeps the servers off a normal user's PATH.
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*map(str, versions), os.environ["PATH"], "/usr/sbin"]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        raise MissingProgram(f"{name} is missing: apt-get install {package}")
    return found


class Server:
    """A server with its own folder and port. Leaving the `with` block removes both."""

    package: str
    stop_signal = signal.SIGTERM

    def __init__(self, *options):
        self.options = options
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="umplugin-db-"))
        self.account = {}
        if os.geteuid() == 0:  # Neither server likes to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        try:
            if self._spawn(self.install_command()).wait():
                raise RuntimeError((self.folder / "log").read_text())
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _spawn(self, command):
        program = find_program(command[0], self.package)
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [program, *command[1:]], stdout=log, stderr=log, cwd=self.folder, **self.account
            )

    def start(self):
        self.process = self._spawn([*self.serve_command(), *self.options])
        deadline = time.monotonic() + STARTUP_SECONDS
        while True:
            try:
                return self.execute("SELECT 1")
            except sa.exc.OperationalError:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError((self.folder / "log").read_text()) from None
                time.sleep(0.1)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def execute(self, statement):
        engine = sa.create_engine(self.url(), poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.execute(sa.text(statement))

    def create_database(self):
        """Make an empty database and return the administrator's URL for it."""
        name = f"site_{uuid.uuid4().hex[:8]}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def run_script(self, url, script):
        """Feed SQL (bytes) to the server's own client, as an administrator would."""
        self._run(self.client_command(sa.make_url(url).database), script)

    def dump(self, url):
        """What the site's nightly backup would write."""
        return self._run(self.dump_command(sa.make_url(url).database))

    def _run(self, command, script=None):
        program, *arguments = command
        done = subprocess.run(
            [find_program(program, self.package), *arguments], input=script, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout


class MariaDB(Server):
    package = "mariadb-server"

    def install_command(self):
        return [
            "mariadb-install-db",
            "--no-defaults",
            f"--datadir={self.folder}/data",
            "--auth-root-authentication-method=normal",
            f"--tmpdir={self.folder}",
            "--skip-test-db",
            "--innodb-log-file-size=16M",
        ]

    def serve_command(self):
        return [
            "mariadbd",
            "--no-defaults",
            f"--datadir={self.folder}/data",
            f"--tmpdir={self.folder}",
            f"--socket={self.folder}/socket",
            f"--port={self.port}",
            "--bind-address=127.0.0.1",
            "--character-set-server=utf8mb4",
            "--innodb-flush-log-at-trx-commit=0",
            "--local-infile=1",
        ]

    def client_command(self, database):
        return ["mariadb", "--no-defaults", f"--socket={self.folder}/socket", "-uroot", database]

    def dump_command(self, _):
        return ["mariadb-dump", *self.client_command("--all-databases")[1:], "--routines"]

    def url(self, database=""):
        return f"mysql+pymysql://root@127.0.0.1:{self.port}/{database}"


class MySQL(MariaDB):
    """Stands in for MariaDB under `pytest --mysql`."""

    package = "mysql-server"

    def install_command(self):
        return ["mysqld", "--no-defaults", "--initialize-insecure", f"--datadir={self.folder}/data"]

    def serve_command(self):
        return ["mysqld", *super().serve_command()[1:], "--mysqlx=0"]

    def client_command(self, database):
        return ["mysql", *super().client_command(database)[1:]]

    def dump_command(self, database):
        return ["mysqldump", *super().dump_command(database)[1:]]


class PostgreSQL(Server):
    package = "postgresql"
    stop_signal = signal.SIGINT  # SIGTERM would wait for idle clients.
    password = "throwaway"

    def install_command(self):
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        return [
            "initdb",
            f"--pgdata={self.folder}/data",
            f"--pwfile={self.folder}/password",
            "--username=postgres",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        ]

    def serve_command(self):
        folder, port = str(self.folder), str(self.port)
        return ["postgres", "-D", f"{folder}/data", "-k", folder, "-h127.0.0.1", "-p", port, "-F"]

    def client_command(self, database):
        address = self.url(database).replace("+psycopg", "")
        return ["psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", address]

    def dump_command(self, database):
        return ["pg_dump", self.client_command(database)[-1]]

    def url(self, database="postgres"):
        return f"postgresql+psycopg://postgres:{self.password}@127.0.0.1:{self.port}/{database}"
