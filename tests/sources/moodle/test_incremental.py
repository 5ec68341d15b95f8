"""However a site changes, re-reading only the courses with a new fingerprint equals reading afresh."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.sources.moodle.helpers import LOG, assert_same_course, execute, site_at
from umplugin.demo import load, simulate, write_sqlite

COPIED = (
    "eventname, component, action, target, crud, edulevel, contextid, contextlevel, contextinstanceid,"
    " objectid, userid, courseid, anonymous, origin"
)
DATED = '{{"op":"&","c":[{{"type":"date","d":">=","t":{soon}}}],"showc":[true]}}'
NEEDS = '{{"op":"|","c":[{{"type":"grade","id":{other},"min":50}},{{"type":"completion","cm":-1,"e":1}}]}}'


def logged(id, time, rows="id = {id}"):
    return (
        f"INSERT INTO {LOG} (id, timecreated, {COPIED}) SELECT {id}, {time}, {COPIED} FROM {LOG} WHERE {rows}"
    )


# Each change: its table, and a statement about a row `id` of it and some `other` row.
CHANGES = {
    "new row": (LOG, logged("{free}", "{now}")),
    "future row": (LOG, logged("{free}", "{soon}")),
    "late row": (LOG, logged("{free}", "timecreated - 7200")),
    "row that commits out of order": (LOG, logged("{gap}", "timecreated + 1")),
    "restored rows": (LOG, logged("id + {free}", "timecreated", "id BETWEEN {id} AND {id} + 200")),
    "removed row": (LOG, f"DELETE FROM {LOG} WHERE id = {{id}}"),
    "log lifetime": (LOG, f"DELETE FROM {LOG} WHERE id < {{id}}"),
    "moved thread": ("mdl_forum_discussions", "UPDATE {table} SET forum = forum + 1 WHERE id = {id}"),
    "split post": ("mdl_forum_posts", "UPDATE {table} SET parent = 0, discussion = 1 WHERE id = {id}"),
    "deleted post": ("mdl_forum_posts", "DELETE FROM {table} WHERE {id} IN (id, parent)"),
    "erased post": ("mdl_forum_posts", "UPDATE {table} SET deleted = 1 WHERE id = {id}"),
    "suspended": ("mdl_user_enrolments", "UPDATE {table} SET status = 1 - status WHERE id = {id}"),
    "enrolment ends": ("mdl_user_enrolments", "UPDATE {table} SET timeend = {soon} WHERE id = {id}"),
    "unenrolled": ("mdl_user_enrolments", "DELETE FROM {table} WHERE id = {id}"),
    "new role": ("mdl_role_assignments", "UPDATE {table} SET roleid = 4 WHERE id = {id}"),
    "deleted user": ("mdl_user", "UPDATE {table} SET deleted = 1 WHERE id = {id}"),
    "renamed user": ("mdl_user", "UPDATE {table} SET lastname = 'Ō' WHERE id = {id}"),
    "left group": ("mdl_groups_members", "DELETE FROM {table} WHERE id = {id}"),
    "hidden": ("mdl_course_modules", "UPDATE {table} SET visible = 1 - visible WHERE id = {id}"),
    "opens soon": ("mdl_course_sections", f"UPDATE {{table}} SET availability = '{DATED}' WHERE id = {{id}}"),
    "needs work": ("mdl_course_modules", f"UPDATE {{table}} SET availability = '{NEEDS}' WHERE id = {{id}}"),
    "renamed page": ("mdl_page", "UPDATE {table} SET name = 'Other' WHERE id = {id}"),
    "regraded": ("mdl_grade_grades", "UPDATE {table} SET finalgrade = finalgrade + 1 WHERE id = {id}"),
    "new due date": ("mdl_assign", "UPDATE {table} SET duedate = {soon} WHERE id = {id}"),
}
TABLES = sorted({table for table, _ in CHANGES.values()})
numbers = st.integers(0, 10_000)
rounds = st.lists(
    st.tuples(
        st.lists(st.tuples(st.sampled_from(sorted(CHANGES)), numbers), max_size=3),
        st.sampled_from([0, 7200, -5 * 86400]),
    ),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def simulated():
    return simulate(8, courses=2, days=30, activity=0.5)


@pytest.fixture(scope="module", params=["sqlite", "mariadb", "postgresql"])
def url(request, simulated, tmp_path_factory):
    if request.param == "sqlite":
        url = write_sqlite(simulated, tmp_path_factory.mktemp("site") / "site.sqlite")
    else:
        url = request.getfixturevalue(request.param).create_database()
        load(simulated, url)
    execute(
        url,
        f"DELETE FROM {LOG} WHERE id % 10 = 0",
        *(f"CREATE TABLE old_{t} AS SELECT * FROM {t}" for t in TABLES),
    )
    return url


def change(url, name, number, now):
    table, statement = CHANGES[name]
    if ids := [id for (id,) in execute(url, f"SELECT id FROM {table} ORDER BY id")]:
        gaps = sorted(set(range(1, min(ids[-1], 5000))) - set(ids)) or [ids[-1] + 1]
        values = {"id": ids[number % len(ids)], "gap": gaps[number % len(gaps)], "other": number % 9 + 1}
        execute(url, statement.format(table=table, free=ids[-1] + 1, now=now, soon=now + 3600, **values))


def check_rounds(url, as_of, rounds):
    execute(
        url,
        *(step for t in TABLES for step in (f"DELETE FROM {t}", f"INSERT INTO {t} SELECT * FROM old_{t}")),
    )
    held = {}
    with tempfile.TemporaryDirectory() as folder:
        for turn, (changes, seconds) in enumerate([([], 0), *rounds]):
            for name, number in changes:
                change(url, name, number, as_of)
            as_of += seconds
            site = site_at(url, Path(folder, "kept"), piece_rows=300)
            fingerprints = site.fingerprints(site.course_ids(), as_of)
            stale = [id for id in fingerprints if fingerprints[id] != held.get(id, [None])[0]]
            site.prefetch(stale)
            held |= {id: (fingerprints[id], site.load(id, as_of)) for id in stale}
            if turn:
                fresh = site_at(url, Path(folder, str(turn)))
                for id in fingerprints:
                    assert_same_course(held[id][1], fresh.load(id, as_of))


@settings(max_examples=6)
@given(rounds=rounds)
@example(rounds=[([("removed row", 500), ("row that commits out of order", 55), ("late row", 7)], 0)])
@example(rounds=[([("enrolment ends", 4), ("future row", 900)], 0), ([], 7200)])
@example(rounds=[([("opens soon", 2)], 0), ([], 7200)])
@example(rounds=[([("unenrolled", number) for number in range(12)], 0), ([("deleted user", 6)], 0)])
def test_incremental_equals_fresh(url, simulated, rounds):
    check_rounds(url, simulated.as_of, rounds)


def test_each_kind_of_change_is_noticed_alone(url, simulated):
    check_rounds(url, simulated.as_of, [([(name, 403)], 0) for name in CHANGES])
