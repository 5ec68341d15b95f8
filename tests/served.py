"""An invented site that has been analysed, and the means to call its service as anyone."""

import re
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from html import unescape
from pathlib import Path

import jwt
from click.testing import CliRunner

from umplugin.cli import cli
from umplugin.demo import Site, simulate, write_sqlite
from umplugin.settings.load import settings_from
from umplugin.web.app import create_app

SECRET = "3f9c1b7e5a2d48c6b0e97d3a1f5c8e24"
COURSE, OTHER_COURSE = "2", "3"
MARKUP_NAME = '<img src=x onerror="window.injected=1">'
FORMULA_NAME = "=1+1"


def token(secret=SECRET, **claims):
    return jwt.encode({"course": COURSE, "lang": "en", "exp": time.time() + 60} | claims, secret)


def bearer(**claims):
    return {"Authorization": f"Bearer {token(**claims)}"}


def text_of(html):
    return " ".join(
        unescape(re.sub(r"<style>.*?</style>|<script.*?</script>|<[^>]+>", " ", html, flags=re.S)).split()
    )


@dataclass
class Served:
    """The truths come from the simulator's tables, not from the store."""

    site: Site
    folder: Path

    def __post_init__(self):
        students = self.site.students[self.site.students["course"] == COURSE]
        staff = self.site.staff[self.site.staff["course"] == COURSE].groupby("role")["user"].first()
        users, members = self.site.tables["user"], self.site.tables["groups_members"].astype(str)
        self.names = dict(
            zip(users["id"].astype(str), users["firstname"] + " " + users["lastname"], strict=True)
        )
        self.students = students["user"].tolist()
        self.groups = students["group"].unique()[:2].tolist()
        self.tutored = set(members["userid"][members["groupid"].isin(self.groups)]) & set(self.students)
        keen = students["user"][students["kind"] == "collaborator"]
        self.student = next(user for user in keen if user in self.tutored)
        self.stranger = next(user for user in self.students if user not in self.tutored)
        teacher = {"sub": staff["teacher"], "role": "teacher", "groups": None, "grades": True}
        student = {"sub": self.student, "role": "student", "groups": None}
        rights = {"courses": [COURSE, OTHER_COURSE], "groups": None, "grades": True}
        across = {"sub": "2", "course": None, "across": [rights]}
        self.viewers = {
            "teacher": teacher,
            "teacher without grades": teacher | {"grades": False},
            "non-editing teacher": teacher | {"configure": False},
            "teacher logged in as": teacher | {"logged_in_as": True},
            "tutor": teacher | {"sub": staff["tutor"], "groups": self.groups},
            "tutor without groups": teacher | {"sub": staff["tutor"], "groups": []},
            "student": student,
            "student logged in as": student | {"logged_in_as": True},
            "classmate": student | {"sub": self.stranger},
            "privacy": {"sub": "2", "role": "privacy", "groups": None},
            "site": {"sub": "0", "role": "site", "course": None},
            "manager": across | {"role": "manager"},
            "manager logged in as": across | {"role": "manager", "logged_in_as": True},
            "student across courses": across | {"sub": self.student, "role": "student"},
            "site privacy": {"sub": "2", "role": "privacy", "groups": None, "course": None},
        }

    @property
    def store(self):
        return self.folder / "store"

    @property
    def database(self):
        return self.folder / "moodle.sqlite"

    def settings(self, **values):
        return settings_from({"store": self.store, "secret": SECRET, **values})

    def client(self, **values):
        return create_app(self.settings(**values)).test_client()

    def headers(self, viewer, **claims):
        return bearer(**self.viewers[viewer] | claims)

    def execute(self, *statements):
        with closing(sqlite3.connect(self.database)) as moodle, moodle:
            return [moodle.execute(statement).fetchall() for statement in statements][-1]

    def get(self, viewer, path, **claims):
        return self.client().get(f"/courses/{COURSE}/{path}", headers=self.headers(viewer, **claims))

    def post(self, viewer, form, fields, **claims):
        return self.client().post(
            f"/courses/{COURSE}/{form}", data=fields, headers=self.headers(viewer, **claims)
        )

    def command(self, *arguments):
        result = CliRunner().invoke(cli, [*arguments, "--store", str(self.store)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    def run(self, *arguments):
        return self.command("run", f"sqlite:///{self.database}", "--set", "run.workers=1", *arguments)

    def copy(self, folder):
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("*-shm"))
        return replace(self, folder=folder)


@cache
def analysed_site(base):
    """Shared by all tests: take a copy before changing it."""
    site = simulate(36, courses=2)
    users = site.tables["user"]
    students = users["id"].astype(str).isin(site.students["user"])
    # Surnames that occur nowhere else make any leak findable.
    users.loc[students, "lastname"] += users.loc[students, "id"].map("-x{}x".format)
    served = Served(site, base / "analysed")
    served.folder.mkdir(exist_ok=True)
    users.loc[users["id"] == int(served.student), "firstname"] = MARKUP_NAME
    users.loc[users["id"] == int(served.stranger), "firstname"] = FORMULA_NAME
    served = replace(served)
    write_sqlite(site, served.database)
    served.run()
    return served
