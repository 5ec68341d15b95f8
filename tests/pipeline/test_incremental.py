import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.pipeline.support import COURSES, LOG, NOW, Campus
from umplugin.core.course import COLUMNS
from umplugin.core.days import DAY, HOUR
from umplugin.core.entries import Entry
from umplugin.core.erasures import Erasure
from umplugin.demo import simulate, write_sqlite
from umplugin.pipeline.privacy.erase import erase
from umplugin.pipeline.stored import stored_inputs
from umplugin.settings import Settings
from umplugin.sources.sites import open_site
from umplugin.store.records import record_erasures
from umplugin.store.results import ResultStore


def test_only_what_changed_is_analysed_again(campus):
    assert sorted(campus.run().analysed) == COURSES
    assert sorted(campus.run().unchanged) == COURSES
    campus.visit(3, 15)
    campus.note("2")
    campus.store.typed.put(Entry("4", "label", "27", "", 1))
    assert sorted(campus.run().analysed) == ["3", "4"]
    assert not campus.run({"run.minutes": 9, "moodle.piece_rows": 50}).analysed
    assert len(campus.run({"sessions.gap_minutes": 10}).analysed) == 3


def test_a_quiet_course_keeps_up_with_the_clock(campus):
    # An activity that opens or closes is a change of the course itself.
    campus.execute("UPDATE mdl_quiz SET timeopen = 0, timeclose = 0")
    campus.run()
    before, later = campus.tables(), NOW + 9 * DAY
    campus.visit(2, 3, later - 60)
    assert sorted(campus.run(as_of=later).unchanged) == ["3", "4"]
    assert campus.tables() == campus.fresh_tables(as_of=later)
    assert campus.store.results.info("3").as_of == later
    assert campus.tables()["3"]["attention"] != before["3"]["attention"]


CHANGES = {
    "visit": lambda campus, user: campus.visit(2 + (user - 3) // 12, user),
    "lose rows": lambda campus, user: campus.execute(
        f"DELETE FROM {LOG} WHERE userid = {user} AND id % 2 = 0"
    ),
    "unenrol": lambda campus, user: campus.execute(f"DELETE FROM mdl_user_enrolments WHERE userid = {user}"),
    "delete": lambda campus, user: campus.execute(f"UPDATE mdl_user SET deleted = 1 WHERE id = {user}"),
    "erase": lambda campus, user: erase(campus.store, str(user)),
    "erase course": lambda campus, user: erase(campus.store, course=COURSES[user % 3]),
    "choose": lambda campus, user: campus.store.typed.put(
        Entry("2", "options", "", "", {"grouping": str(user % 3)})
    ),
}


@settings(max_examples=6, phases=[Phase.generate])
@given(
    st.lists(
        st.tuples(st.sampled_from(list(CHANGES)), st.integers(3, 20), st.integers(0, 6)),
        min_size=2,
        max_size=4,
    )
)
def test_runs_after_any_changes_equal_a_fresh_one(tmp_path_factory, changes):
    campus, now = Campus.on_sqlite(tmp_path_factory.mktemp("campus")), NOW
    campus.run()
    for change, user, days in changes:
        CHANGES[change](campus, user)
        now += days * DAY
        assert not campus.run(as_of=now).failed
    assert campus.tables() == campus.fresh_tables(as_of=now)


def people(campus, course):
    return {row["user"] for row in campus.tables()[course]["people"]}


def test_an_erasure_redoes_only_the_courses_of_that_person(campus):
    campus.run()
    erase(campus.store, "5")
    kept = stored_inputs(Settings(store=campus.folder), "2").course
    assert len(kept.students) == 11
    assert not any("5" in set(getattr(kept, name)["user"]) for name in COLUMNS if "user" in COLUMNS[name])
    assert list(campus.run().analysed) == ["2"]
    assert "5" not in people(campus, "2")
    assert "5" not in set(stored_inputs(Settings(store=campus.folder), "2").course.events["user"])


def test_an_erasure_that_was_cut_short_is_finished(campus):
    campus.run()
    record_erasures(campus.store.typed, [Erasure("5", "", 2**40)])
    campus.run(course="3")
    assert "5" not in people(campus, "2")


@pytest.mark.parametrize("earlier_runs", [0, 1])
def test_someone_erased_during_a_run_is_not_written_back(campus, monkeypatch, earlier_runs):
    for _ in range(earlier_runs):
        campus.run()
    write = ResultStore.write

    def erase_then_write(*arguments, **options):
        erase(campus.store, "5")
        write(*arguments, **options)

    monkeypatch.setattr(ResultStore, "write", erase_then_write)
    campus.run(course="2", as_of=NOW + 20 * DAY)
    assert not [row for rows in campus.tables()["2"].values() for row in rows if row.get("user") == "5"]
    assert 5 not in open_site(campus.url, Settings(store=campus.folder)).mirror.read(2)["actor"].to_pylist()


def test_the_stored_course_is_the_one_that_was_read(campus):
    campus.run()
    settings = Settings(store=campus.folder)
    stored, read = stored_inputs(settings, "3").course, open_site(campus.url, settings).load("3", NOW)
    for name in ("events", "people", "posts", "grades", "items", "mentions"):
        assert getattr(stored, name).equals(getattr(read, name)), name
    assert (stored.name, stored.timezone, stored.as_of) == (read.name, "Europe/Madrid", NOW)


def test_clusters_are_found_once_a_day_and_equal_a_fresh_runs(tmp_path):
    site, every = simulate(40, days=60), {"run.analyses": ""}
    campus = Campus(write_sqlite(site, tmp_path / "moodle.sqlite"), tmp_path / "store")
    morning = site.as_of - 3 * DAY + 9 * HOUR
    campus.execute(f"DELETE FROM {LOG} WHERE timecreated > {morning + 8 * HOUR}")
    campus.execute("UPDATE mdl_quiz SET timeopen = 0, timeclose = 0")
    campus.execute(f"UPDATE mdl_grade_grades SET timemodified = {morning - DAY}")

    def kept_at(time):
        [done] = campus.run(every, as_of=time).analysed.values()
        assert campus.tables() == campus.fresh_tables(every, as_of=time)
        return done.partial

    assert not kept_at(morning)
    before = campus.tables()["2"]
    assert before["behaviours"] and before["differences"]
    assert kept_at(morning + 9 * HOUR)
    assert campus.tables()["2"]["students"] != before["students"]
    campus.execute("UPDATE mdl_grade_grades SET finalgrade = finalgrade / 2 WHERE userid = 9")
    assert not kept_at(morning + 10 * HOUR)
    # Nothing is new the next morning, but yesterday is now whole.
    assert not kept_at(morning + DAY)
    assert campus.tables()["2"]["features"] != before["features"]
