"""A saved form shows its effect without a run, and the results are those that a run would give."""

import pytest

from tests.served import COURSE, text_of
from umplugin.core.catalogue import catalogue
from umplugin.core.entries import Entry
from umplugin.pipeline import stored
from umplugin.store import Store
from umplugin.web import pages, updates


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(updates, "WAIT_SECONDS", 300)


def tables(served):
    with Store(served.store).results.reading(COURSE) as snapshot:
        return {name: snapshot.rows(table) for name, table in catalogue().items()}


def fresh_tables(served):
    Store(served.store).results.delete(COURSE)
    served.run("--course", COURSE)
    return tables(served)


def changes(served):
    rows = tables(served)
    forum = next(row["id"] for row in rows["choices"] if row["name"].startswith("Questions"))
    item = next(row["item"] for row in rows["preferences"] if row["user"] == served.student)
    labels = {f"label_{row['user']}": 9 - min(row["n_msg"] // 3, 8) for row in rows["collaboration"]}
    return {
        "path": ("teacher", "path", {"name": "Mine", "expression": '"Notes: *" ; "Quiz *"'}, "paths"),
        "labels": ("teacher", "labels", labels, "calibration"),
        "gain": ("teacher", "gain_tests", {"pre": "Starting quiz", "post": "Final quiz"}, "behaviours"),
        "outcome": ("teacher", "options", {"outcome": "Starting quiz"}, "profiles"),
        "forum": ("teacher", "options", {f"ignore.{forum}": "1"}, "replies"),
        "arm": ("teacher", "options", {f"arm.{served.groups[0]}": "none"}, ""),
        "rating": ("student", "ratings", {f"rating:{item}": "1"}, "preferences"),
    }


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize("change", ["path", "labels", "gain", "outcome", "forum", "arm", "rating"])
def test_a_save_gives_what_a_run_would(served, change, erased):
    if erased:
        served.command("person", "erase", served.stranger)
    viewer, form, fields, table = changes(served)[change]
    before = tables(served)
    assert served.post(viewer, form, fields).status_code == 303
    after = tables(served)
    assert not table or after[table] != before[table]
    if not erased:
        assert "2 unchanged" in served.run("--verbose")
    assert after == fresh_tables(served)


def test_only_the_analyses_that_read_it_run(served, monkeypatch):
    ran, analyse = [], stored.analyse_course
    monkeypatch.setattr(
        stored, "analyse_course", lambda inputs, only: ran.append(only) or analyse(inputs, only)
    )
    store = Store(served.store)
    updated = store.results.info(COURSE).updated
    store.typed.put(Entry(COURSE, "path", "", "Mine", '"Notes: *"'))
    stored.show_changes(store, COURSE)
    assert ran == [["paths"]] and store.results.info(COURSE).updated == updated


def test_what_no_analysis_reads_causes_no_work(served, monkeypatch):
    monkeypatch.setattr(pages, "update", lambda *_: pytest.fail("it started an analysis"))
    assert served.post("teacher", "contacted", {"user": served.student}).status_code == 303
    assert served.post("teacher", "options", {"team_levels": "1", "show_levels": "1"}).status_code == 303
    assert served.post("student", "context", {"about": "me"}).status_code == 303
    # The next run works out what came of the contact.
    assert "1 analysed" in served.run("--verbose")
    assert served.post("student", "context", {"about": "me again"}).status_code == 303
    assert "2 unchanged" in served.run("--verbose")


def test_a_page_says_so_while_its_results_are_behind_and_a_reload_tries_again(served, monkeypatch):
    asked, form = [], {"name": "Mine", "expression": '"Notes: *"', "place": "saved=paths"}
    monkeypatch.setattr(pages, "update", lambda _, course, **how: asked.append(course))
    page = served.post("teacher", "path", form).location.partition("#")[0].rpartition("/")[2]
    assert "Saved. The results are not ready" in text_of(served.get("teacher", page).text)
    assert asked == [COURSE, COURSE]
    assert "behind" not in served.post("teacher", "contacted", {"user": served.student}).location
    assert "1 analysed" in served.run("--verbose")
    assert "not ready" not in text_of(served.get("teacher", page).text)


def test_a_failure_shows_in_the_status(served, monkeypatch):
    monkeypatch.setattr(stored, "analyse_course", lambda *_: 1 / 0)
    store = Store(served.store)
    store.typed.put(Entry(COURSE, "path", "", "Mine", '"Notes: *"'))
    stored.show_changes(store, COURSE)
    assert "ZeroDivisionError" in store.results.progress_of(COURSE).error


def test_an_erasure_that_lands_meanwhile_is_not_undone(served, monkeypatch):
    store, analyse, pending = Store(served.store), stored.analyse_course, [served.stranger]

    def overtaken(inputs, only):
        if pending:
            served.command("person", "erase", pending.pop())
        return analyse(inputs, only)

    monkeypatch.setattr(stored, "analyse_course", overtaken)
    store.typed.put(Entry(COURSE, "path", "", "Mine", '"Notes: *"'))
    stored.show_changes(store, COURSE)
    rows = tables(served)["path_students"]
    assert {row["user"] for row in rows if row["name"] == "Mine"} == set(served.students) - {served.stranger}
