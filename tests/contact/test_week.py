"""What changed in a week, the history, and what came of writing."""

import json
import re

import pandas as pd
import pytest

from tests.contact.test_writing import flagged, ticks
from tests.served import text_of
from tests.sources.files.made import read
from tests.web.forms import open_form
from tests.work.test_pages import rows
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import run_analysis
from umplugin.features.attention import ATTENTION, WITHOUT_MARKS
from umplugin.features.attention.ranking import unchanged_until

WEEK = 7 * 86_400


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("lorraine", "2023-11-27T08:00"),
        ("lorraine", "2023-12-11T08:00"),
        ("oulad/aaa-2013j", "2013-12-05T08:00"),
        ("oulad/bbb-2013b", "2013-03-29T08:00"),
    ],
)
def test_new_and_recovered_agree_with_two_runs_a_week_apart(shared, name, time):
    now = int(pd.Timestamp(time).timestamp())
    runs = [
        run_analysis("attention", Inputs(read(shared / name, as_of=moment))) for moment in (now - WEEK, now)
    ]
    for table in (ATTENTION, WITHOUT_MARKS):
        before, after = (set(run[table].query("flagged")["user"]) for run in runs)
        listed = runs[1][table]
        changes = listed.groupby("change")["user"].agg(set)
        assert changes["new"] == after - before and changes["still"] == after & before
        assert changes.get("recovered", set()) == (before - after) & set(listed["user"])


@pytest.mark.parametrize("day", range(20, 90, 9))
def test_the_list_holds_until_the_time_that_it_gives(simulated_course, day):
    course = simulated_course.until(simulated_course.start + day * 86_400)
    for later in (0, 3, 6.9, 8):
        inputs = Inputs(course.until(course.as_of + int(later * 86_400)))
        last = inputs.at(int(min(unchanged_until(inputs), inputs.course.as_of + 10 * WEEK)) - 1)
        assert run_analysis("attention", last)[ATTENTION].equals(run_analysis("attention", inputs)[ATTENTION])


def in_block(served, viewer="teacher"):
    return list(dict.fromkeys(re.findall(r'students/(\d+)"', served.get(viewer, "portlet").text)))


def test_the_block_shows_the_new_until_they_are_contacted_or_set_aside(served):
    served.run("--as-of", "2025-10-28T12:00", "--only", "attention")
    first, second, *_ = new = flagged(served, "new")
    assert in_block(served) == new[:5]
    served.post("teacher", "contacted", ticks([first]))
    open_form(served, "teacher", f"students/{second}", "aside")()
    assert in_block(served, "non-editing teacher") == new[2:7]
    overview = text_of(served.get("teacher", "overview").text)
    assert f"New since a week ago ({len(new) - 1})" in overview and "Set aside as having left" in overview
    open_form(served, "teacher", "overview", "aside", user=second, undo="1")()
    open_form(served, "teacher", f"students/{first}", "contacted", undo="1")()
    assert in_block(served) == new[:5]
    assert [row["kind"] for row in rows(served, "contacts")] == ["other", "left", "back", "undone"]


def test_being_set_aside_ends_on_its_date(served):
    served.run("--as-of", "2025-11-20T12:00", "--only", "attention")
    user = flagged(served, "still")[0]
    assert served.post("teacher", "aside", {"user": user, "until": "2025-11-01"}).status_code == 400
    served.post("teacher", "aside", {"user": user, "until": "2025-11-22"})
    assert f'to.{user}"' not in served.get("teacher", "overview").text
    served.run("--as-of", "2025-11-22T12:00", "--only", "attention")
    assert f'to.{user}"' in served.get("teacher", "overview").text


def test_the_history_is_shared_among_the_students_teachers_exported_and_erased(served):
    user, page = served.student, f"students/{served.student}"
    for text in ("Was ill", "Back now"):
        send = open_form(served, "tutor", page, "note")
        send({"note": text}), send({"note": text})
    assert [row["note"] for row in rows(served, "contacts")] == ["Was ill", "Back now"]
    tutor = served.names[served.viewers["tutor"]["sub"]]
    assert f"{tutor} Was ill" in text_of(served.get("teacher", page).text)
    assert (
        "Was ill" not in served.get("student", page).text + served.get("student", f"{page}/model.json").text
    )
    assert rows(served, "contacts", "tutor without groups") == []
    assert "Was ill" in json.dumps(served.get("privacy", f"people/{user}").json)
    served.command("person", "erase", user)
    assert rows(served, "contacts") == [] and b"Was ill" not in (served.store / "typed.sqlite").read_bytes()


def test_what_came_of_writing_beside_the_flagged_who_got_nothing(served):
    then, now = 1762164000, 1763114400
    served.run("--as-of", "2025-11-03T10:00+00:00")
    listed = flagged(served, "new", "still")
    written, others = listed[::2], listed[1::2]
    served.post("teacher", "message", {**ticks(written), "text": "Hello", "do": "send"})
    served.run("--as-of", "2025-11-14T10:00+00:00")

    def did(users, *sources):
        query = " UNION ".join(
            f"SELECT userid FROM {source} BETWEEN {then + 1} AND {now}" for source in sources
        )
        return len({str(user) for (user,) in served.execute(query)} & set(users))

    def counts(users):
        came = did(users, "mdl_logstore_standard_log WHERE courseid = 2 AND timecreated")
        handed_in = did(
            users,
            "mdl_quiz_attempts JOIN mdl_quiz q ON q.id = quiz WHERE course = 2 AND timefinish",
            "mdl_assign_submission s JOIN mdl_assign a ON a.id = assignment WHERE course = 2 "
            "AND s.timemodified",
        )
        return f"{came} came back and {handed_in} handed in work."

    page = text_of(served.get("teacher", "overview").text)
    assert f"Of the {len(written)} written to on 3 Nov, {counts(written)}" in page
    assert f"Of the {len(others)} others who were on the list then, {counts(others)}" in page
