"""`umplugin open`: the door, the files page and its questions, and a teacher's first minute in a browser."""

import csv
import re
import subprocess
import sys
from io import BytesIO

import pandas as pd
import pytest
from werkzeug.test import Client

from tests.served import text_of
from tests.sources.files.made import log_text, logged, read
from tests.sources.files.test_misreadings import CLASS, EDIT, VISITS
from tests.web.test_browser import browser, faults  # noqa: F401
from umplugin.pipeline.request import Request
from umplugin.pipeline.stored import stored_inputs
from umplugin.settings import Settings
from umplugin.web.desk import Desk
from umplugin.web.door import Door


@pytest.fixture
def settings(tmp_path):
    return Settings(store=tmp_path / "store")


@pytest.fixture
def desk(settings, tmp_path):
    (tmp_path / "dropped").mkdir()
    return Desk(Request(settings), tmp_path / "dropped")


def post(desk, *files, **fields):
    uploads = [(BytesIO(text.encode()), f"../file{number}.csv") for number, text in enumerate(files)]
    return Client(desk.app()).post("/files", data={"files": uploads, **fields}, follow_redirects=True)


def test_only_the_first_browser_gets_in_and_no_other_page_can_post(desk):
    door = Door(desk.app(), "No.")
    teacher, other = Client(door), Client(door)
    assert other.get("/").status_code == other.get("/files").status_code == 403
    assert other.get(door.link, headers={"Host": "rebound.test"}).status_code == 403
    page = teacher.get(door.link, follow_redirects=True)
    assert "Add files" in page.text and page.headers["X-Frame-Options"] == "DENY"
    assert other.get(door.link).status_code == other.get(page.request.url).status_code == 403
    assert teacher.post(page.request.url, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert teacher.post(page.request.url, headers={"Sec-Fetch-Site": "same-origin"}).status_code == 400


def test_next_weeks_download_continues_the_course_and_another_class_is_another(desk, settings, tmp_path):
    post(desk, log_text(*VISITS, EDIT), "user,grade\n31,80\n32,60\n33,40\n")
    Client(desk.app()).post("/teacher/courses/1/note", data={"user": "31", "note": "We spoke"})
    later = [logged("29/03/24, 10:00", id, name) for id, name in (CLASS | {"34": "Di New"}).items()]
    assert post(desk, log_text(*VISITS[3:], *later)).request.path.endswith("/1/overview")
    course = stored_inputs(settings).course
    assert (len(course.events), len(course.grades), course.students.tolist()) == (
        11,
        3,
        ["31", "32", "33", "34"],
    )
    assert "We spoke" in Client(desk.app()).get("/teacher/courses/1/students/31").text
    other = [logged("29/03/24, 10:00", id, f"Other {id}") for id in CLASS]
    assert post(desk, log_text(*other)).request.path.endswith("/2/overview")
    assert list((tmp_path / "dropped").iterdir()) == []


@pytest.mark.parametrize(
    "name", ["lorraine", "oman/module1-sp18.csv", "moodle-site/downloads/logs_course2.csv"]
)
def test_a_course_read_in_two_weeks_equals_one_read_at_once(shared, desk, settings, tmp_path, name):
    whole = read(shared / name)
    Desk(
        Request(settings, as_of=pd.Timestamp(whole.events["time"].median(), unit="s", tz="UTC")),
        tmp_path / "dropped",
    ).take([shared / name])
    desk.take([shared / name])
    desk.take([])
    course = stored_inputs(settings).course
    assert set(course.students) == set(whole.students)
    assert [len(getattr(course, frame)) for frame in ("events", "posts", "grades")] == [
        len(getattr(whole, frame)) for frame in ("events", "posts", "grades")
    ]


def test_notes_follow_people_from_names_to_ids(desk, settings, tmp_path):
    named = pd.read_csv(BytesIO(log_text(*VISITS).encode())).drop(columns="Description")
    post(desk, named.assign(**{"Event name": "Course module viewed"}).to_csv(index=False))
    Client(desk.app()).post("/teacher/courses/1/note", data={"user": CLASS["31"], "note": "We spoke"})
    assert post(desk, log_text(*VISITS)).request.path.endswith("/1/overview")
    course = stored_inputs(settings).course
    assert (course.students.tolist(), len(course.events)) == (["31", "32", "33"], 6)
    assert "We spoke" in Client(desk.app()).get("/teacher/courses/1/students/31").text


def test_the_page_asks_which_column_and_which_day(desk, settings):
    assert (
        "says who did it?"
        in post(desk, "quien,time,item\nana,03/04/2024 10:00,a\nbo,05/04/2024 10:00,a\n").text
    )
    page = post(desk, setting="files.events.user", answer="quien")
    assert "Which day is" in page.text and "03 April 2024" in page.text
    assert post(desk, setting="files.date_order", answer="dmy").request.path.endswith("overview")
    post(desk, "quien,time,item\nana,06/04/2024 10:00,a\n")
    assert pd.to_datetime(stored_inputs(settings).course.events["time"], unit="s").dt.day.tolist() == [
        3,
        5,
        6,
    ]


def test_who_is_staff_is_remembered_and_housekeeping_stays_off_the_overview(desk, settings):
    assert "Times are taken" not in post(desk, log_text(*VISITS, EDIT)).text
    assert "Times are taken" in text_of(Client(desk.app()).get("/files").text)
    post(desk, roles="1", staff=["33"], was_staff=["5"])
    post(desk, log_text(*VISITS, EDIT))
    assert stored_inputs(settings).course.students.tolist() == ["5", "31", "32"]


def test_a_bad_file_is_explained_and_changes_nothing(desk, settings):
    post(desk, log_text(*VISITS))
    page = post(desk, "<html>Log in</html>")
    assert page.status_code == 400 and "after a logout" in page.text
    assert len(stored_inputs(settings).course.events) == 6


def test_from_one_command_to_a_mail_merge_for_missing_work(shared, tmp_path, browser):  # noqa: F811
    command = [sys.executable, "-m", "umplugin", "open", shared / "lorraine", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            tab = browser.new_page()
            tab.goto(next(line.split()[1] for line in server.stdout if line.startswith("Open ")))
            tab.get_by_role("link", name="Work", exact=True).click()
            owing = int(re.search(r"Write to the (\d+) with missing work", tab.content())[1])
            tab.get_by_role("link", name=re.compile("Write to")).click()
            with tab.expect_download() as saved:
                tab.get_by_role("button", name="Download a mail-merge table").click()
            rows = list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines(keepends=True)))
            assert len(rows) == owing and all("I have not seen “" in row["message"] for row in rows)
            tab.get_by_role("link", name="Add files").click()
            assert faults(tab) == []
            tab.evaluate(
                """text => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], 'other.csv'));
                dispatchEvent(new DragEvent('drop', {dataTransfer}));
            }""",
                log_text(*VISITS),
            )
            tab.wait_for_url("**/courses/2/overview")
        finally:
            server.terminate()
