"""What the first release stored, with every kind of entry and an erasure, opens whole."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from pydantic import TypeAdapter

from tests.served import SECRET, bearer, text_of
from umplugin.cli import cli
from umplugin.core.catalogue import features
from umplugin.core.entries import EntryKind
from umplugin.settings.load import settings_from
from umplugin.store import Store
from umplugin.store.health import damage_in
from umplugin.store.records import recorded_erasures
from umplugin.web.app import create_app

TEACHER = {"sub": "2", "role": "teacher", "groups": None, "grades": True}


@pytest.fixture
def old(tmp_path):
    ZipFile(Path(__file__).with_name("made_by_0.1.0.zip")).extractall(tmp_path)
    return tmp_path


def command(store, *arguments):
    result = CliRunner().invoke(cli, [*arguments, "--store", str(store)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def entries_in(file):
    with closing(sqlite3.connect(file)) as database:
        query = (
            "SELECT course, kind, user, key, value, author, readers, updated FROM entries WHERE course != ''"
        )
        return sorted((*row[:4], json.dumps(json.loads(row[4])), *row[5:]) for row in database.execute(query))


def test_every_export_is_as_it_was(old):
    for file in (old / "exports").iterdir():
        before = list(csv.reader(file.read_text().splitlines()))
        now = csv.reader(command(old / "store", "export", file.stem).splitlines())
        assert [row[: len(before[0])] for row in now] == before, file.stem
    assert not damage_in(old / "store")


# Findings that pages now put another way. Their figures are in the exports.
REWORDED = "labels follow|these routes|commonest move|of material|as far as|profiles|ways of working"


def test_every_page_says_what_it_said(old):
    client = create_app(settings_from({"store": old / "store", "secret": SECRET})).test_client()
    for file in (old / "findings").iterdir():
        page = text_of(
            client.get(f"/courses/2/{file.stem.replace('-', '/')}", headers=bearer(**TEACHER)).text
        )
        for finding in unescape(file.read_text()).splitlines():
            finding = re.sub(
                "This week: (.*) active, (.*) last week", r"Last 7 days: \1 came, \2 in the 7 before", finding
            )
            assert finding.strip() in page or re.search(REWORDED, finding), finding
        assert "Dates:" not in page


@pytest.mark.parametrize("restored", [False, True])
def test_every_entry_and_the_erasure_survive(old, restored):
    before, folder = entries_in(old / "store" / "typed.sqlite"), old / ("new" if restored else "store")
    if restored:
        command(folder, "restore", str(old / "backup.sqlite"))
    store = Store(folder)
    after = entries_in(folder / "typed.sqlite")
    reshaped = ("contacted", "contact", "settled", "context")
    assert [row for row in after if row[1] not in reshaped] == [
        row for row in before if row[1] not in reshaped
    ]
    assert recorded_erasures(store.typed).time("4", "2")

    def meanings(rows, kind, meaning):
        return {
            (row[0], row[2], row[5], row[7], part)
            for row in rows
            if row[1] == kind
            for part in meaning(json.loads(row[4]), row[6])
        }

    def answers(value, readers):
        return [(*pair, readers) for pair in value.items()]

    assert meanings(after, "context", answers) == meanings(before, "context", answers) != set()
    assert (
        meanings(after, "settled", lambda value, _: [value["of"]])
        == meanings(before, "settled", lambda value, _: [value])
        != set()
    )
    assert (
        meanings(after, "contact", lambda value, readers: [(value["kind"], readers)])
        == meanings(before, "contacted", lambda _, readers: [("other", readers)])
        != set()
    )
    declared = {
        kind: kind.shape
        for feature in features()
        for kind in vars(feature).values()
        if isinstance(kind, EntryKind)
    }
    for _, kind, _, _, value, *_ in after:
        TypeAdapter((declared | {"options": dict})[kind]).validate_json(value)
