"""Counts for some dates, against the simulator's own log and posts."""

import csv
import re
from datetime import UTC, datetime

import pytest

from tests.served import COURSE, text_of
from umplugin.core.days import DAY
from umplugin.store import Store


@pytest.fixture
def site(served):
    served.run("--course", COURSE, "--timezone", "UTC", "--as-of", "2025-11-10T15:00")
    return served


NOW = int(datetime(2025, 11, 10, 15, tzinfo=UTC).timestamp())
OCTOBER_6 = int(datetime(2025, 10, 6, tzinfo=UTC).timestamp())
DATES = {
    "dates=7": (NOW - 7 * DAY + 1, NOW),
    "dates=28": (NOW - 28 * DAY + 1, NOW),
    "since=2025-10-06&until=2025-10-07": (OCTOBER_6, OCTOBER_6 + 2 * DAY - 1),
    "since=2025-10-07&until=2025-10-06": (OCTOBER_6, OCTOBER_6 + 2 * DAY - 1),
    "since=2025-10-06": (OCTOBER_6, NOW),
}


def test_counts_follow_the_dates_and_the_groups(site):
    log, posts = site.site.tables["logstore_standard_log"], site.site.tables["forum_posts"]
    log = log[log["realuserid"].isna() & (log["anonymous"] == 0) & log["origin"].isin(["web", "ws"])]
    log, posts = (
        log[log["courseid"] == int(COURSE)],
        posts[(posts["deleted"] == 0) & (posts["privatereplyto"] == 0)],
    )
    threads = site.site.tables["forum_discussions"].query(f"course == {COURSE}")["id"]
    posts = posts[posts["discussion"].isin(threads)]
    for viewer, students in (("teacher", set(site.students)), ("tutor", site.tutored)):
        for query, (first, last) in DATES.items():
            events = log["userid"][log["timecreated"].between(first, last)].astype(str).value_counts()
            came = students & set(events.index)
            page = text_of(site.get(viewer, f"overview?{query}").text)
            assert f"{len(came)} of {len(students)} students came in these dates" in page
            rows = list(csv.DictReader(site.get(viewer, f"export/students?{query}").text.splitlines()))
            assert {row["user"] for row in rows if row["last_seen"]} == came
            if "until" in query:
                assert {row["user"]: int(row["events"]) for row in rows} == {
                    user: events.get(user, 0) for user in students
                }
            weekly = csv.DictReader(site.get(viewer, f"export/weekly?{query}").text.splitlines())
            written = posts["created"].between(first, last) & posts["userid"].astype(str).isin(students)
            assert sum(int(row["n_msg"]) for row in weekly) == written.sum()


def test_dates_stay_chosen_and_other_panels_say_that_they_ignore_them(site):
    page = site.get("teacher", "overview?dates=7").text
    assert "/routes?dates=7" in page and "Activity by day</h2>" in page
    assert re.search("May need you <span[^>]*>Whole course", page)
    assert "Whole course" not in site.get("teacher", "overview").text
    saved = site.post("teacher", "contacted", {"user": site.student, "place": "dates=7&saved=attention"})
    assert "dates=7" in saved.location


@pytest.mark.parametrize(
    "query", ["since=2031-01-01", "until=1999-01-01", "since=0001-01-01&until=9999-12-30", "dates=x"]
)
def test_any_dates_give_a_page(served, query):
    assert Store(served.store).results.info(COURSE).digests
    for page in ("overview", "collaboration", "routes", "habits", "students", "options", "portlet"):
        assert served.get("teacher", f"{page}?{query}").status_code == 200


def test_what_is_no_date_is_named(served):
    response = served.get("teacher", "overview?since=yesterday")
    assert response.status_code == 400 and "2025-11-30" in response.text


def test_weekly_bars_begin_on_the_first_date_whatever_the_clocks_do(served):
    served.run("--course", COURSE, "--timezone", "Europe/Madrid")
    page = served.get("teacher", "overview?since=2025-09-29&until=2025-11-09").text
    bars = re.findall(r"<title>(\d+ \w+): \d+</title>", page)
    assert bars == ["29 Sept", "6 Oct", "13 Oct", "20 Oct", "27 Oct", "3 Nov"]


def test_dates_outlast_a_look_at_a_student_and_leave_weekly_posts_alone(site):
    assert f"students/{site.student}?dates=7" in site.get("teacher", "students?dates=7").text
    assert "/routes?dates=7" in site.get("teacher", f"students/{site.student}?dates=7").text
    pages = (site.get("teacher", f"collaboration{query}").text for query in ("", "?dates=7"))
    whole, dated = (re.findall('"Posts in each week: [^"]*', page) for page in pages)
    assert whole and whole == dated


def test_a_team_without_posts_is_told_what_counts_as_the_class_is(served):
    served.run("--course", COURSE, "--as-of", "2025-09-18T12:00")
    for query in ("", "?group=2", "?group=5"):
        assert "own discussions count here" in served.get("teacher", f"collaboration{query}").text
