"""A form changes only what its sender changed, and only once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.served import COURSE, text_of
from tests.web.forms import open_form
from umplugin.store import Store


def saved(served, kind):
    return {entry.key or entry.user: entry.value for entry in Store(served.store).typed.entries(kind=kind)}


def options(served):
    return saved(served, "options")[""]


def model_form(served, name, **having):
    return open_form(served, "student", f"students/{served.student}", name, **having)


def test_options_from_two_tabs_both_hold(served):
    served.post("teacher", "options", {"team_levels": "1"})
    older, newer = (open_form(served, "teacher", "options", "options") for _ in range(2))
    newer({"show_levels": "1", "team_levels": None})
    older({f"arm.{served.groups[0]}": "none"})
    found = options(served)
    assert (found["show_levels"], found["team_levels"], found["arms"]) == (
        True,
        False,
        {served.groups[0]: "none"},
    )


def test_ratings_and_labels_from_two_tabs_both_hold(served):
    model = served.get("student", f"students/{served.student}/model.json").json
    one, other = (row["item"] for row in model["tables"]["preferences"][:2])
    older, newer = (model_form(served, "ratings") for _ in range(2))
    newer({f"rating:{one}": "5"})
    older({f"rating:{other}": "2"})
    assert saved(served, "rating") == {one: 5, other: 2}
    older, newer = (open_form(served, "teacher", "collaboration", "labels") for _ in range(2))
    newer({f"label_{served.student}": "1"})
    older({f"label_{served.stranger}": "9"})
    assert saved(served, "label") == {served.student: 1, served.stranger: 9}


@pytest.mark.parametrize("taking_back", [{"readers.personal": "nobody"}, {"about": ""}])
def test_an_older_tab_does_not_share_again(served, taking_back):
    share = model_form(served, "context")
    share({"about": "a secret", "readers.personal": "teachers"})
    older = model_form(served, "context")
    model_form(served, "context")(taking_back)
    share({"about": "a secret", "readers.personal": "teachers"})
    older({"languages": "Basque"})
    page = served.get("teacher", f"students/{served.student}").text
    assert "a secret" not in page and "Basque" not in page
    assert saved(served, "context")["personal"]["languages"] == "Basque"


def test_an_older_tab_shares_nothing_that_it_did_not_show(served):
    older = model_form(served, "context")
    model_form(served, "context")({"about": "a secret"})
    response = older({"languages": "Basque", "readers.personal": "teachers"})
    assert response.status_code == 409 and "Basque" in response.text and "a secret" in response.text
    assert "a secret" not in served.get("teacher", f"students/{served.student}").text


def test_only_the_dispute_that_was_seen_is_settled(served):
    served.post("student", "dispute", {"inference": "level", "comment": "first words"})
    older = open_form(served, "teacher", "overview", "settle")
    served.post("student", "dispute", {"inference": "level", "withdraw": "1"})
    served.post("student", "dispute", {"inference": "level", "comment": "second words"})
    assert older().status_code == 409
    assert "second words" in served.get("teacher", "overview").text
    assert open_form(served, "teacher", "overview", "settle")().status_code == 303
    assert "said to be wrong" not in served.get("teacher", "overview").text


def test_a_path_that_is_sent_four_times_at_once_is_saved_without_a_failure(served):
    send = open_form(served, "teacher", "routes", "path", original="")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(send, [{"name": "Mine", "expression": "* ; *"}] * 4))
    assert [answer.status_code for answer in answers] == [303] * 4
    assert saved(served, "path") == {"Mine": "* ; *"}
    assert "Saved." in text_of(served.get("teacher", answers[0].location.split(f"/{COURSE}/")[1]).text)


def test_an_older_tab_does_not_remove_a_path_that_was_changed(served):
    served.post("teacher", "path", {"name": "Mine", "expression": "*"})
    older, newer = (open_form(served, "teacher", "routes", "path", original="Mine") for _ in range(2))
    newer({"expression": "* ; *"})
    assert older({"remove": "1"}).status_code == 409
    assert saved(served, "path") == {"Mine": "* ; *"}


def test_the_teams_blocks_outlast_another_grouping(served):
    served.execute(
        f"INSERT INTO mdl_groupings (id, courseid, name) VALUES (99, {COURSE}, 'Other')",
        f"INSERT INTO mdl_groupings_groups (groupingid, groupid) VALUES (99, {served.groups[1]})",
    )
    served.run("--course", COURSE, "--only", "collaboration")
    for changes in ({f"arm.{served.groups[0]}": "none"}, {"grouping": "99"}, {"grouping": ""}):
        assert open_form(served, "teacher", "options", "options")(changes).status_code == 303
        served.run("--course", COURSE, "--only", "collaboration")
    assert options(served)["arms"] == {served.groups[0]: "none"}


def test_changing_one_teams_block_leaves_the_comparison_of_the_others(served, monkeypatch):
    def arms():
        served.run("--course", COURSE, "--only", "collaboration")
        return {row["arm"]: row for row in served.get("teacher", "export/arms?format=json").json}

    with monkeypatch.context() as clock:
        mid_term = served.site.as_of - 40 * 86400
        clock.setattr("umplugin.features.roster.forms.time", type("Clock", (), {"time": lambda: mid_term}))
        served.post("teacher", "options", {f"arm.{served.groups[0]}": "none"})
    before = arms()
    open_form(served, "teacher", "options", "options")({f"arm.{served.groups[1]}": "process"})
    after = arms()
    assert after["none"] | {"p": 0} == before["none"] | {"p": 0}
    assert after["assessment"]["teams"] == before["assessment"]["teams"] - 1


def test_nothing_is_saved_in_a_frozen_course(served):
    served.post("student", "context", {"about": "private words"})
    before = Store(served.store).typed.entries()
    page = served.get("student", f"students/{served.student}", frozen=True).text
    assert "<form" not in page and "private words" in page
    assert served.post("student", "context", {"about": "new"}, frozen=True).status_code == 403
    assert served.post("teacher", "contacted", {"user": served.student}, frozen=True).status_code == 403
    assert Store(served.store).typed.entries() == before


def test_going_back_to_undo_is_never_passed_over(served):
    page = open_form(served, "teacher", "options", "options")
    assert page({"team_levels": "1"}).status_code == 303
    assert page({"team_levels": None}).status_code == 409


def test_taking_back_a_second_time_is_never_passed_over(served):
    model_form(served, "context")({"about": "a secret", "readers.personal": "teachers"})
    take_back = model_form(served, "context")
    assert take_back({"readers.personal": "nobody"}).status_code == 303
    model_form(served, "context")({"readers.personal": "teachers"})
    assert take_back({"readers.personal": "nobody"}).status_code == 409


def test_an_answer_to_a_dispute_outlasts_an_older_tab_and_goes_with_the_dispute(served):
    served.post("student", "dispute", {"inference": "level", "comment": "words"})
    older, newer = (open_form(served, "teacher", "overview", "settle") for _ in range(2))
    newer({"answer": "My reply"})
    assert older().status_code == 409
    open_form(served, "teacher", "overview", "settle", undo="1")()
    page = served.get("teacher", "overview").text
    assert "said to be wrong" in page and "My reply" in page
    served.post("student", "dispute", {"inference": "level", "withdraw": "1"})
    served.post("student", "dispute", {"inference": "level", "comment": "other words"})
    assert "My reply" not in served.get("teacher", "overview").text
