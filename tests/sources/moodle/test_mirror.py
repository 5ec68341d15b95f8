"""The mirror reads only what is new, along indexes, and keeps nothing that it should not."""

import pickle
import re
import time

import pytest

from tests.databases import SAMPLE_AS_OF
from tests.sources.moodle.helpers import LOG, assert_same_course, execute, site_at, watch_queries
from umplugin.core.erasures import Erasure, Erasures
from umplugin.demo import load, simulate
from umplugin.sources.moodle.mirror import Mirror

NEW_ROW = (
    f"INSERT INTO {LOG} (eventname, component, action, target, crud, edulevel, contextid, contextlevel,"
    " contextinstanceid, userid, courseid, anonymous, timecreated)"
    " VALUES ('x', '', '', '', 'r', 0, 1, 50, 2, 7, 2, 0, {})"
)


def run(site, as_of=SAMPLE_AS_OF):
    fingerprints = site.fingerprints(site.course_ids(), as_of)
    site.prefetch(fingerprints)
    return fingerprints, site.load("2", as_of)


def fetches(sent):
    return {query for query in sent if "eventname" in query}


def test_a_quiet_site_fetches_no_row_and_keeps_its_fingerprints(sample_sqlite, tmp_path):
    before, _ = run(site_at(sample_sqlite, tmp_path))
    site = site_at(sample_sqlite, tmp_path)
    sent = watch_queries(site)
    assert run(site, SAMPLE_AS_OF + 86400)[0] == before
    assert not fetches(sent)


def test_a_new_row_costs_one_day_of_one_course(own_sample, tmp_path):
    before, _ = run(site_at(own_sample, tmp_path))
    execute(own_sample, NEW_ROW.format(SAMPLE_AS_OF))
    site = site_at(own_sample, tmp_path)
    sent = watch_queries(site)
    after, course = run(site)
    assert [id for id in after if after[id] != before[id]] == ["2"]
    assert [len(execute(own_sample, query)) for query in fetches(sent)] == [1]
    assert course.events["time"].iloc[-1] == SAMPLE_AS_OF


def test_pieces_are_bounded_and_name_no_private_column(sample_sqlite, tmp_path):
    site = site_at(sample_sqlite, tmp_path, piece_rows=500, scan_share=2)
    sent = watch_queries(site)
    run(site)
    sizes = [len(execute(sample_sqlite, query)) for query in fetches(sent)]
    assert sum(sizes) == 30574 and max(sizes) < 1000
    assert not re.findall(r"\b(message|subject|other|ip|password|email)\b|SELECT \*", " ".join(sent))


def test_a_scan_cut_short_and_a_damaged_file_are_repaired(sample_sqlite, tmp_path):
    _, expected = run(site_at(sample_sqlite, tmp_path / "whole"))
    site = site_at(sample_sqlite, tmp_path / "cut", piece_rows=2000, rest=20)
    site.prefetch(site.fingerprints(["2"], SAMPLE_AS_OF), deadline=time.monotonic() + 0.02)
    assert len(site.mirror.read(2)) < 30574
    site = pickle.loads(pickle.dumps(site_at(sample_sqlite, tmp_path / "cut")))
    assert_same_course(site.load("2", SAMPLE_AS_OF), expected)
    whole = site.mirror.path(2).read_bytes()
    for damaged in (whole[:5000], whole[:-20000] + bytes(100) + whole[-19900:]):
        site.mirror.path(2).write_bytes(damaged)
        assert_same_course(site.load("2", SAMPLE_AS_OF), expected)
    assert [path.stat().st_mode & 0o777 for path in site.mirror.folder.iterdir()] == [0o600]


def test_erasure_lasts_and_later_activity_counts(own_sample, tmp_path):
    site = site_at(own_sample, tmp_path)
    run(site)
    (site.mirror.folder / "2.99999999.draft").write_text("left by a killed run")
    erasures = [Erasure("7", "", SAMPLE_AS_OF - 10)]
    assert "2" in Mirror(site.mirror.folder, Erasures(erasures)).scrub()
    assert 7 not in site.mirror.read(2)["actor"].to_pylist()
    assert not list(site.mirror.folder.glob("*.draft"))
    execute(own_sample, NEW_ROW.format(SAMPLE_AS_OF), NEW_ROW.format(1760000000))
    for store in (tmp_path, tmp_path / "rebuilt"):
        events = run(site_at(own_sample, store, erasures))[1].events
        assert list(events["time"][events["user"] == "7"]) == [SAMPLE_AS_OF]


def test_a_deleted_author_is_noticed_without_enrolment_or_log(own_sample, tmp_path):
    execute(own_sample, f"DELETE FROM {LOG} WHERE userid = 25")
    before, _ = run(site_at(own_sample, tmp_path))
    execute(own_sample, "UPDATE mdl_user SET deleted = 1 WHERE id = 25")
    after, course = run(site_at(own_sample, tmp_path))
    assert after["2"] != before["2"] and "25" not in set(course.people["user"])


def test_erasing_everybody_in_one_course(sample_sqlite, tmp_path):
    site = site_at(sample_sqlite, tmp_path)
    run(site)
    assert Mirror(site.mirror.folder, Erasures([("", "2", 1760000000)])).scrub() == ["2"]
    log = site.mirror.read(2).to_pandas()
    assert 1760000000 < log["time"][log["actor"] > 0].min() < 1760086400


def test_deleted_users_and_anonymous_authors_never_reach_the_disk(sample_sqlite, tmp_path):
    site = site_at(sample_sqlite, tmp_path)
    run(site)
    log = site.mirror.read(2).to_pandas()
    assert site.deleted_users() == {"28"} and 28 not in set(log["actor"])
    assert (log["actor"][log["event"].str.endswith("response_submitted")] < 0).all()


@pytest.mark.parametrize("server", ["mariadb", "postgresql"])
def test_no_query_scans_the_log_after_the_first_run(server, request, tmp_path):
    url, simulated = request.getfixturevalue(server).create_database(), simulate(12, courses=12)
    load(simulated, url)
    run(site_at(url, tmp_path), simulated.as_of)
    execute(url, NEW_ROW.format(simulated.as_of), f"DELETE FROM {LOG} WHERE courseid = 2 AND id % 500 = 0")
    if server == "postgresql":
        request.getfixturevalue(server).run_script(url, b"VACUUM")
    site = site_at(url, tmp_path)
    sent = watch_queries(site)
    run(site, simulated.as_of)
    of_log = {query for query in sent if LOG in query}
    assert len(of_log) >= 4 and fetches(of_log)
    for query in of_log:
        plan = site.database.rows(f"EXPLAIN {query}")
        # The others read one day, or the rows after the as-of time.
        counts_a_whole_course = "timecreated >" not in query
        if server == "mariadb":
            steps = [step for step in plan if step.table == LOG]
            assert steps and {step.type for step in steps} <= {"ref", "range"}, query
            if counts_a_whole_course:
                assert all("Using index" in step.Extra.split("; ") for step in steps), query
        else:
            scans = [line for (line,) in plan if f" on {LOG}" in line and "Bitmap Index" not in line]
            assert scans and not any("Seq Scan" in scan for scan in scans), plan
            assert sum("Index Cond" in line for (line,) in plan) >= len(scans), plan
            if counts_a_whole_course:
                assert all("Index Only Scan" in scan for scan in scans), plan
