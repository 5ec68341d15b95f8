import pytest

from tests.pipeline.support import COURSES, NOW
from umplugin.core.days import DAY
from umplugin.core.errors import InputError
from umplugin.pipeline.recorder import RunRecorder


def stored_bytes(campus):
    return b"".join(file.read_bytes() for file in campus.folder.rglob("*") if file.is_file())


def test_a_deleted_user_leaves_even_a_course_that_is_not_run(campus):
    campus.execute("UPDATE mdl_user SET lastname = 'Departing' WHERE id = 4")
    campus.run()
    campus.note("2", "4", "Departing too")
    campus.note("2", "6")
    assert b"Departing" in stored_bytes(campus)
    campus.execute("UPDATE mdl_user SET deleted = 1 WHERE id = 4")
    assert "Removed deleted users: 1." in campus.run(course="3").remarks
    assert campus.notes() == [("2", "6", "typed")]
    assert b"Departing" not in stored_bytes(campus)
    campus.run()
    assert not campus.run().remarks
    assert campus.tables() == campus.fresh_tables()


def test_a_deleted_user_leaves_the_logs_of_other_courses_unwritten(campus):
    campus.run()
    other = campus.folder / "events" / "4.parquet"
    before = other.stat().st_mtime_ns
    campus.execute("UPDATE mdl_user SET deleted = 1 WHERE id = 4")
    campus.run()
    assert other.stat().st_mtime_ns == before


def test_a_deleted_course_goes_and_what_was_typed_in_it_follows(campus):
    campus.run()
    for course in ("2", "3"):
        campus.note(course)
    campus.execute("DELETE FROM mdl_course WHERE id = 3")
    assert "for 30 days" in "".join(campus.run().problems())
    assert not list(campus.run().problems())
    assert len(campus.notes()) == 2
    assert "now been deleted" in "".join(campus.run({"run.keep_missing_days": 0}).problems())
    assert list(campus.tables()) == list(campus.store.results.progress()) == ["2", "4"]
    assert campus.notes() == [("2", "", "typed")]
    assert not (campus.folder / "events" / "3.parquet").exists()


def test_a_course_that_was_missing_for_a_run_returns_whole(campus, command):
    campus.run()
    campus.note("3", "15")
    campus.execute("UPDATE mdl_course SET category = 0 WHERE id = 3")
    code, _, errors = command(
        "run", campus.url, "--store", campus.folder, "--only", "sessions", "--workers", 1
    )
    assert code == 0 and "no longer has course 3" in errors
    assert "missing" in command("status", "--store", campus.folder)[1]
    campus.execute("UPDATE mdl_course SET category = 1 WHERE id = 3")
    campus.run({"run.keep_missing_days": 0})
    assert campus.notes() == [("3", "15", "typed")]
    assert "missing" not in command("status", "--store", campus.folder)[1]


def test_the_log_of_a_deleted_course_goes_though_no_run_reached_it(campus, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunRecorder, "begin", interrupt)
        campus.run()
    copy = campus.folder / "events" / "3.parquet"
    assert copy.exists()
    campus.execute("DELETE FROM mdl_course WHERE id = 3")
    campus.run()
    assert not copy.exists()


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ("DELETE FROM mdl_course WHERE id IN (2, 3)", "2 of the store's 3 courses"),
        ("UPDATE mdl_user SET deleted = 1 WHERE id BETWEEN 3 AND 22", "20 of the store's 42 people"),
    ],
)
def test_a_mass_purge_stops_and_asks(campus, change, warning):
    campus.run()
    campus.note("2", "4")
    before = campus.tables()
    campus.execute(change)
    with pytest.raises(InputError, match=warning):
        campus.run()
    assert campus.tables() == before
    assert campus.notes()
    campus.run({"run.keep_missing_days": 0}, confirm=lambda _: True)
    assert not campus.notes()


def test_retention_removes_idle_courses_until_they_wake(campus):
    campus.run()
    campus.note("2")
    later, keep = NOW + 100 * DAY, {"run.keep_days": 90}
    campus.visit(3, 15, later - DAY)
    campus.visit(4, 27, later - DAY)
    campus.run(keep, later, confirm=lambda _: True)
    assert list(campus.tables()) == ["3", "4"]
    assert not campus.notes()
    assert not (campus.folder / "events" / "2.parquet").exists()
    assert sorted(campus.run(keep, later).current) == ["3", "4"]
    assert list(campus.run(as_of=later).analysed) == ["2"]


def test_a_mistyped_retention_period_loses_nothing_typed(campus):
    campus.run()
    for course in COURSES:
        campus.note(course)
    for course in ("2", None):
        with pytest.raises(InputError, match=r"run\.keep_days"):
            campus.run({"run.keep_days": 1}, NOW + 30 * DAY, course=course)
    assert len(campus.notes()) == 3


def test_a_course_no_longer_chosen_keeps_what_was_typed(campus):
    campus.run()
    campus.note("2")
    campus.execute("DELETE FROM mdl_block_instances WHERE id = 1")
    assert sorted(campus.run({"moodle.only_with_block": True}).current) == ["3", "4"]
    assert list(campus.tables()) == COURSES
    campus.run({"moodle.only_with_block": True, "run.keep_unchosen_days": 0})
    assert list(campus.tables()) == ["3", "4"]
    assert campus.notes()


def test_a_store_belongs_to_one_site_even_without_its_results(campus):
    campus.run()
    campus.execute("UPDATE mdl_config SET value = 'staging' WHERE name = 'siteidentifier'")
    for file in campus.folder.glob("results.sqlite*"):
        file.unlink()
    with pytest.raises(InputError, match="another site"):
        campus.run()
    assert len(campus.run(replace=True).analysed) == 3
    assert len(campus.run().unchanged) == 3
