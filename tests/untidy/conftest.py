import csv
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from tests.served import SECRET, bearer, text_of
from tests.sources.moodle.helpers import execute
from umplugin.cli import cli
from umplugin.demo import write_sqlite
from umplugin.settings.load import settings_from
from umplugin.web.app import create_app

TEACHER = {"sub": "2", "role": "teacher", "groups": None, "grades": True}


class Analysed:
    """A simulated site, changed by some statements and run as the command runs it."""

    def __init__(self, folder, site, *statements, only="attention", options=()):
        self.site, self.store, self.only = site, folder / "store", only
        folder.mkdir()
        self.url = write_sqlite(site, folder / "moodle.sqlite")
        self.summary = self.run(*statements, options=options)

    def run(self, *statements, options=()):
        execute(self.url, "SELECT 1", *statements)
        as_of = datetime.fromtimestamp(self.site.as_of, UTC).isoformat()
        return self.command("run", self.url, "--as-of", as_of, "--only", self.only, *options)

    def command(self, *arguments):
        return (
            CliRunner().invoke(cli, [*arguments, "--store", str(self.store)], catch_exceptions=False).stdout
        )

    def table(self, name):
        return list(csv.DictReader(self.command("export", name).splitlines()))

    def flagged(self):
        return {row["user"]: row["reasons"] for row in self.table("attention") if row["flagged"] == "True"}

    def request(self, path, form=None, **claims):
        client = create_app(settings_from({"store": self.store, "secret": SECRET})).test_client()
        method = "POST" if form else "GET"
        return client.open(f"/courses/2/{path}", method=method, data=form, headers=bearer(**TEACHER | claims))

    def page(self, path, **claims):
        return text_of(self.request(path, **claims).text)


@pytest.fixture
def analysed(tmp_path):
    return lambda *arguments, **options: Analysed(
        tmp_path / str(len(list(tmp_path.iterdir()))), *arguments, **options
    )
