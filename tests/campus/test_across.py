"""The tables across courses say what each course's own pages do, to whoever may see those."""

import csv
import io
import json
import re
from collections import Counter
from datetime import UTC, datetime
from html import unescape

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.served import COURSE, MARKUP_NAME, OTHER_COURSE, analysed_site, text_of
from tests.support import umplugin
from tests.web.test_browser import WCAG_AA, browser  # noqa: F401
from umplugin.core.days import DAY, WEEK
from umplugin.demo.syllabus import START
from umplugin.views.language import language
from umplugin.views.render import render_document

NOW = START + 9 * WEEK + 3 * DAY
BOTH = (COURSE, OTHER_COURSE)


def run_at(served, time, *arguments):
    served.run("--as-of", datetime.fromtimestamp(time, UTC).isoformat(), *arguments)


@pytest.fixture(scope="module")
def in_term(tmp_path_factory):
    served = analysed_site(tmp_path_factory.getbasetemp()).copy(tmp_path_factory.mktemp("term") / "served")
    run_at(served, NOW)
    return served


@pytest.fixture
def served(in_term, tmp_path):
    return in_term.copy(tmp_path / "served")


def across(served, path, viewer="manager", rights=None, **claims):
    claims |= {"across": rights} if rights is not None else {}
    return served.client().post(f"/across/{path}", headers=served.headers(viewer, **claims))


def table(served, name, rights=None):
    return across(served, f"export/{name}?format=json", rights=rights).json


def own_table(served, course, name, **rights):
    headers = served.headers("teacher", course=course, **rights)
    return served.client().get(f"/courses/{course}/export/{name}?format=json", headers=headers).json


@pytest.mark.parametrize("who", ["all", "no grades", "some groups"])
def test_each_figure_is_that_of_the_courses_own_downloads(served, who):
    rights = {course: {"groups": None, "grades": True} for course in BOTH}
    rights[COURSE] |= {
        "grades": who != "no grades",
        "groups": served.groups if who == "some groups" else None,
    }
    granted = [{"courses": [course], **own} for course, own in rights.items()]
    flags, owed, enrolled = Counter(), Counter(), Counter()
    rows = table(served, "courses", granted)
    assert {row["course"] for row in rows} == set(BOTH)
    for row in rows:
        students, attention, work = (
            own_table(served, row["course"], name, **rights[row["course"]])
            for name in ("students", "attention", "work")
        )
        flagged = [each["user"] for each in attention if each["flagged"]]
        missing = [each["user"] for each in work if each["state"] == "missing"]
        users = ", ".join(each["user"] for each in students)
        came = [
            served.execute(
                "SELECT count(DISTINCT userid) FROM mdl_logstore_standard_log WHERE courseid "
                f"= {row['course']} "
                f"AND userid IN ({users}) AND timecreated BETWEEN {end - WEEK + 1} AND {end} "
                "AND origin <> 'cli' AND realuserid IS NULL"
            )[0][0]
            for end in (NOW, NOW - WEEK)
        ]
        names = ("students", "active", "active_before", "flagged", "missing", "owing")
        assert [row[name] for name in names] == [
            len(students),
            *came,
            len(flagged),
            len(missing),
            len(set(missing)),
        ]
        flags.update(flagged), owed.update(missing), enrolled.update(each["user"] for each in students)
    students = table(served, "students_across", granted)
    assert {row["user"]: (row["courses"], row["flagged"], row["missing"]) for row in students} == {
        user: (count, flags[user], owed[user]) for user, count in enrolled.items()
    }
    order = [(row["flagged"], row["missing"]) for row in students]
    assert order == sorted(order, reverse=True) and order[0][0] == max(flags.values()) > 0


def test_a_course_that_is_not_vouched_for_leaves_no_trace(served):
    other = table(served, "courses", [{"courses": [OTHER_COURSE], "groups": None}])[0]["name"]
    rights = [
        {"courses": [COURSE, "999"], "groups": served.groups},
        {"courses": [OTHER_COURSE], "groups": []},
    ]
    for path in (
        "courses",
        "students",
        "export/courses",
        "export/students_across",
        "students?students_find=x",
    ):
        text = across(served, path, rights=rights).text
        assert other not in unescape(text)
        assert set(re.findall(r"-x(\d+)x", text)) == (served.tutored if "students" in path else set())
    assert "None of the courses" in across(served, "students", rights=[]).text


def test_contacts_and_setting_aside_show_at_once(served):
    def counts():
        [row] = [row for row in table(served, "courses") if row["course"] == COURSE]
        return (
            row["flagged"],
            row["contacted"],
            sum(row["flagged"] for row in table(served, "students_across")),
        )

    rows = own_table(served, COURSE, "attention")
    first, second = [row["user"] for row in rows if row["flagged"]][:2]
    flagged, _, everywhere = counts()
    for user in (first, second, next(row["user"] for row in rows if not row["flagged"])):
        served.post("teacher", "contacted", {"user": user})
    assert counts() == (flagged, 2, everywhere)
    saved = served.post("teacher", "aside", {"user": first})
    assert [saved.headers[f"Umplugin-Changed-{what}"] for what in ("Course", "Students")] == ["", first]
    served.post("teacher", "contacted", {"user": second, "undo": "1"})
    assert counts() == (flagged - 1, 0, everywhere - 1)


def test_an_unchanged_course_moves_on_as_a_fresh_run_would(served, tmp_path):
    served.execute(f"DELETE FROM mdl_logstore_standard_log WHERE timecreated > {NOW}")
    fresh = served.copy(tmp_path / "fresh")
    for days in (0, 8, 13, 40):
        run_at(served, NOW + days * DAY, "--only", "attention")
        run_at(fresh, NOW + days * DAY, "--only", "attention", "--set", f"seed={days}")
        assert table(served, "courses") == table(fresh, "courses")
    assert [(row["running"], row["active"]) for row in table(served, "courses")] == [(0, 0)] * 2


def test_a_course_that_is_over_flags_nobody_beside_a_running_one(served):
    run_at(served, NOW + 52 * WEEK, "--course", COURSE)
    assert [row["course"] for row in table(served, "courses")] == [OTHER_COURSE, COURSE]
    assert {row["courses"] for row in table(served, "students_across")} == {1}


def test_a_course_that_has_not_begun_counts_in_no_figure(served):
    served.execute(f"DELETE FROM mdl_logstore_standard_log WHERE courseid = {OTHER_COURSE}")
    run_at(served, NOW, "--only", "attention")
    rows = table(served, "courses")
    assert [row["running"] for row in rows] == [1, 0]
    assert f"Running courses 1 Enrolments {rows[0]['students']} " in text_of(across(served, "courses").text)


def test_search_and_paging(served):
    found = across(served, f"students?students_find=-X{served.stranger}x&students_page=9").text
    assert set(re.findall(r"-x(\d+)x", found)) == {served.stranger}
    assert f'href="/courses/{COURSE}/students/{served.stranger}"' in found


def test_the_command_and_the_static_index_have_the_same_tables(served, tmp_path):
    for name in ("courses", "students_across"):
        assert json.loads(served.command("export", name, "--format", "json")) == table(served, name)
    assert "-x" not in served.command("export", "students_across", "--pseudonyms")
    served.command("render", "--out", str(tmp_path / "pages"))
    index = (tmp_path / "pages" / "index.html").read_text()
    links = set(re.findall(r'href="(course-[^"]+)"', index))
    assert all((tmp_path / "pages" / link).is_file() for link in links)
    assert len(links) == 2 + sum(row["courses"] for row in table(served, "students_across"))


def test_an_erased_student_is_gone_at_once(served):
    served.command("person", "erase", served.student)
    assert served.student not in {row["user"] for row in table(served, "students_across")}


def test_files_merge_only_people_whose_id_and_name_agree(tmp_path):
    for course, names in (("a", ("Ana Ruiz", "Bo Chen")), ("b", ("Ana Ruiz", "Cy Dunn"))):
        (folder := tmp_path / course).mkdir()
        (folder / "events.csv").write_text(
            "user,action,time\n" + "".join(f"{id},read,2025-03-03 10:00\n" for id in "123")
        )
        (folder / "people.csv").write_text(
            "user,name,role\n1,{},student\n2,{},student\n3,,student".format(*names)
        )
        assert not umplugin("run", folder, "--course", course, "--only", "attention", cwd=tmp_path).returncode
    rows = csv.DictReader(io.StringIO(umplugin("export", "students_across", cwd=tmp_path).stdout))
    assert sorted((row["user"], row["courses"]) for row in rows) == [
        ("1", "2"),
        *[("2", "1")] * 2,
        *[("3", "1")] * 2,
    ]


def test_a_student_gets_the_open_work_of_all_their_courses_once(served):
    work = {course: own_table(served, course, "work") for course in BOTH}
    owing = [{row["user"] for row in rows if row["state"] == "due" and row["due"]} for rows in work.values()]
    user = min(owing[0] & owing[1])
    html = across(served, "work", "student across courses", sub=user).text
    due = sorted(
        (row["due"], row["task_name"])
        for rows in work.values()
        for row in rows
        if (row["user"], row["state"]) == (user, "due") and row["due"]
    )
    shown = re.findall("<strong>(.*?)</strong>", html.partition('id="um-overdue"')[0])
    assert list(map(text_of, shown)) == [name for _, name in due]
    assert "-x" not in text_of(html)
    closed = [{"courses": list(BOTH), "openable": []}]
    assert across(served, "work", "student across courses", closed, sub=user).text == ""
    portlets = [served.get("student", f"portlet{query}", sub=user).text for query in ("", "?gathered=1")]
    assert ['id="um-due_next"' in portlet for portlet in portlets] == [True, False]


@pytest.mark.parametrize("path", ["courses", "students"])
def test_a_page_is_accessible_and_fits_a_phone(served, browser, path):  # noqa: F811
    tab = browser.new_page(viewport={"width": 320, "height": 600})
    html = across(served, path).text
    assert MARKUP_NAME not in html
    tab.set_content(render_document(language("en"), "Across courses", "BODY").replace("BODY", html))
    assert not Axe().run(tab, options={"runOnly": WCAG_AA}).violations_count
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    tab.close()
