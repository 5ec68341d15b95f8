import csv
import re
import sqlite3
from contextlib import closing

import pytest

from tests.served import COURSE, text_of
from umplugin.store import Store

BASE = f"/courses/{COURSE}"


def exported(served, table, user=None):
    rows = csv.DictReader(served.command("export", table, "--course", COURSE).splitlines())
    return [row for row in rows if user in (None, row["user"])]


def page(served, viewer, path, **claims):
    return (
        served.client()
        .get(f"{BASE}/{path}", headers=served.headers(viewer, wwwroot="https://lms.example", **claims))
        .text
    )


def post(served, form, viewer="student", **fields):
    return served.client().post(f"{BASE}/{form}", headers=served.headers(viewer), data=fields)


def typed(served, kind):
    return {entry.key: entry.value for entry in Store(served.store).typed.entries(kind=kind)}


def test_an_activity_hidden_since_the_last_run_is_not_shown(served):
    first, *others = exported(served, "recommendations", served.student)
    assert f'{first["url"]}"' in page(served, "student", "portlet")
    for path in ("portlet", f"students/{served.student}"):
        shown = page(served, "student", path, openable=[row["item"] for row in others])
        assert f'{first["url"]}"' not in shown
        assert all(f'{row["url"]}"' in shown for row in others)


def test_a_rating_shows_at_once_counts_after_a_run_and_can_be_withdrawn(served):
    item = exported(served, "preferences", served.student)[0]["item"]
    assert post(served, "ratings", **{f"rating:{item}": "2"}).status_code == 303
    assert '<option value="2" selected>' in page(served, "student", f"students/{served.student}")
    served.run("--course", COURSE)
    assert exported(served, "preferences", served.student)[0]["preference"] == "0.25"
    post(served, "ratings", **{f"rating:{item}": ""})
    assert typed(served, "rating") == {}


@pytest.mark.parametrize("wrong", [{"rating:999999": "3"}, {"rating:{}": "6"}])
def test_a_wrong_rating_saves_nothing(served, wrong):
    first, second = (row["item"] for row in exported(served, "preferences", served.student)[:2])
    fields = {f"rating:{first}": "4"} | {name.format(second): value for name, value in wrong.items()}
    assert "Not saved." in post(served, "ratings", **fields).text
    assert typed(served, "rating") == {}


def test_signals_add_up_within_limits_and_become_indicators(served):
    item = next(row["item"] for row in exported(served, "preferences", served.student) if not row["saved"])
    post(served, "signals", item=item, seconds="30", scrolls="2", prints="0")
    post(served, "signals", item=item, seconds="99999", scrolls="3", prints="1")
    for wrong in ("-1", "1.5", "", "²"):
        assert post(served, "signals", item=item, seconds="1", scrolls=wrong, prints="0").status_code >= 400
    assert (
        post(served, "signals", "teacher", item=item, seconds="1", scrolls="1", prints="1").status_code == 403
    )
    assert typed(served, "signals")[item]["seconds"] == 630
    assert "scrolls: 5; prints: 1" in page(served, "student", f"students/{served.student}")
    served.run("--course", COURSE)
    [row] = [row for row in exported(served, "preferences", served.student) if row["item"] == item]
    assert [float(row[name]) for name in ("read_long", "scrolled", "saved")] == [1, 1, 1]


def test_a_tutors_totals_cover_only_their_own_students(served):
    rows = [row for row in exported(served, "preferences") if row["name"] == "Course guide"]
    for viewer, students in {"teacher": set(served.students), "tutor": served.tutored}.items():
        own = [float(row["preference"]) for row in rows if row["user"] in students]
        totals = [len(students), len(own), sum(p <= 0.35 for p in own)]
        panel = re.search('id="um-material".*?</section>', page(served, viewer, "routes"), re.S)[0]
        assert "Course guide {} {} {}".format(*totals) in text_of(panel) and "Liked" not in panel
        download = csv.DictReader(page(served, viewer, "export/material").splitlines())
        [guide] = [row for row in download if row["name"] == "Course guide"]
        assert [int(guide[name]) for name in ("students", "opened", "skimmed")] == totals and guide[
            "liked"
        ] == ""


def test_the_relational_index_counts_tags_only_when_it_is_on(served):
    with closing(sqlite3.connect(served.database)) as database, database:
        database.execute("UPDATE mdl_forum_posts SET message = '<p>Describing data</p>'")
    assert not any(row["mentions"] for row in exported(served, "preferences"))
    served.run("--course", COURSE, "--set", "preferences.relational_index=true")
    [posts] = [float(row["n_msg"]) for row in exported(served, "collaboration", served.student)]
    counts = {
        float(row["mentions"]) for row in exported(served, "preferences", served.student) if row["mentions"]
    }
    assert counts == {0, posts}


def test_evaluate_prints_the_ranking_beside_four_baselines(served):
    lines = served.command("evaluate", "recommendations", "--course", COURSE).splitlines()
    methods = ["most opened", "most opened lately", "20 neighbours", "neighbours lately", "umplugin"]
    for line, method in zip(lines[1:6], methods, strict=True):
        name, rate, hits, cases = line.rsplit(maxsplit=3)
        assert (name, float(rate)) == (method, round(int(hits) / int(cases), 3))
