import csv
import re
from base64 import b64decode
from html import unescape

import pytest

from tests.served import FORMULA_NAME, MARKUP_NAME, SECRET, bearer, text_of
from tests.sources.files.made import download, logged, write
from tests.support import umplugin
from tests.web.forms import open_form
from tests.work.test_pages import QUIZ, missing, rows, task
from umplugin.features.contact.letters import SUPPLIED, mistake_in
from umplugin.settings.load import settings_from
from umplugin.views.language import language
from umplugin.web.app import create_app


def ticks(users):
    return {f"to.{user}": "1" for user in users}


def flagged(served, *changes):
    return [row["user"] for row in rows(served, "attention") if row["change"] in changes]


def offered(response):
    return re.findall(r'name="to\.(\d+)" value="1" checked', response.text)


def merged(response):
    return list(csv.DictReader(response.data.decode("utf-8-sig").splitlines(keepends=True)))


def test_each_source_offers_its_students_within_the_viewers_groups(served):
    funnel = next(row for row in rows(served, "path_students") if row["eventual_steps"] == "1")
    at_step = {
        row["user"]
        for row in rows(served, "path_students")
        if (row["name"], row["eventual_steps"]) == (funnel["name"], "1")
    }
    team = set(served.site.students.query("course == '2' and group == @served.groups[0]")["user"])
    expected = {
        "flagged:still": set(flagged(served, "still")),
        f"work:missing:{task(served)['task']}": missing(served),
        f"path:1:{funnel['name']}": at_step,
        f"students:&group={served.groups[0]}": team,
        f"students:&find=x{served.stranger}x": {served.stranger},
        f"one:{served.stranger}": {served.stranger},
    }
    for who, users in expected.items():
        assert set(offered(served.get("teacher", f"write?who={who}"))) == users != set(), who
        assert set(offered(served.get("tutor", f"write?who={who}"))) == users & served.tutored, who


def test_each_text_has_the_students_own_missing_work_and_nobody_gets_one_with_a_gap(served):
    user = min(missing(served))
    done = next(
        row["user"]
        for row in rows(served, "students")
        if not any(
            piece["user"] == row["user"] and piece["state"] == "missing" for piece in rows(served, "work")
        )
    )
    page = served.post("teacher", "message", {**ticks([user, done]), "template": "missing-work"})
    assert page.status_code == 200 and "Has no missing work" in page.text and rows(served, "contacts") == []
    [row] = merged(
        served.post(
            "teacher", "message", {**ticks([user, done]), "text": SUPPLIED["missing-work"].text, "do": "send"}
        )
    )
    assert (
        row["message"].startswith(f"Hello {served.names[user].split()[0]},") and f"“{QUIZ}”" in row["message"]
    )
    assert [(row["user"], row["kind"], row["note"]) for row in rows(served, "contacts")] == [
        (user, "mail_merge", "missing-work")
    ]


@pytest.mark.parametrize("text", ["{{ 7 * 7 }}", "{first_name.__class__}", "{0}", "{rank}", "{}"])
def test_a_template_can_only_fill_its_named_blanks(served, text):
    response = served.post("teacher", "message", {**ticks([served.student]), "text": text, "do": "send"})
    assert response.status_code == 400 and "There is no blank" in response.text


def test_names_and_notes_stay_text(served):
    served.execute(f"UPDATE mdl_user SET lastname = '{{course}}' WHERE id = {served.student}")
    served.run("--only", "attention")
    fields = {**ticks([served.student, served.stranger]), "text": "{name} 100%s \\1"}
    assert MARKUP_NAME not in served.post("teacher", "message", fields).text
    texts = [row["message"] for row in merged(served.post("teacher", "message", fields | {"do": "send"}))]
    assert texts[0] == f"{MARKUP_NAME} {{course}} 100%s \\1" and texts[1].startswith(f"'{FORMULA_NAME}")
    served.post("teacher", "note", {"user": served.student, "note": "=HYPERLINK(1)<script>"})
    assert "(1)<script>" not in served.get("teacher", f"students/{served.student}").text
    assert "'=HYPERLINK(1)<script>" in [row["note"] for row in rows(served, "contacts")]


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_supplied_templates_are_valid_and_speak_of_no_risk_or_rank(lang):
    for template in SUPPLIED.values():
        text = language(lang).gettext(template.text)
        assert mistake_in(text) is None and not re.search("risk|rank|riesgo|puesto", text)


@pytest.mark.parametrize("form", ["message", "contacted", "aside", "note"])
def test_a_tutor_cannot_reach_beyond_their_groups(served, form):
    fields = {**ticks([served.student, served.stranger]), "text": "Hello", "note": "x", "do": "send"}
    assert served.post("tutor", form, fields, sends=True).status_code == 403
    assert rows(served, "contacts") == []


def test_a_teachers_own_template_follows_them_alone(served):
    fields = {**ticks([served.student]), "text": "Come and see me, {first_name}.", "name": "Office hours"}
    served.post("tutor", "message", fields | {"do": "keep"})
    path = f"write?who=one:{served.student}"
    assert ["Office hours" in served.get(viewer, path).text for viewer in ("tutor", "teacher")] == [
        True,
        False,
    ]
    elsewhere = served.client().get(
        "/courses/3/write?who=students:", headers=served.headers("tutor", course="3", groups=None)
    )
    assert "Office hours" in elsewhere.text
    dropped = served.post("tutor", "message", fields | {"drop": "Office hours"})
    assert "Come and see me" in dropped.text and "Office hours" not in served.get("tutor", path).text


def test_ticks_on_the_overview_lead_to_writing_and_an_untick_holds(served):
    users = flagged(served, "new", "still")[:2]
    page = open_form(served, "teacher", "overview", "message")({**ticks(users), "back": "write"})
    assert offered(page) == users
    fields = {f"listed.{user}": "1" for user in users} | ticks(users[1:]) | {"text": "Hello"}
    assert offered(served.post("teacher", "message", fields)) == users[1:]


def test_with_files_the_table_has_the_teachers_own_addresses(tmp_path):
    names = {"21": "Ana Vale", "22": "Bo Reed", "23": "Cy Moss"}
    log = download(
        tmp_path / "log.csv",
        [
            logged(f"{day}/03/21, 10:05", *pair)
            for day in range(28, 13, -1)
            for pair in list(names.items())[:2]
        ],
    )
    listed = "".join(f"{name.replace(' ', ',')},{name[0]}@example.org,5\n" for name in names.values())
    grades = write(
        tmp_path / "grades.csv", f"First name,Last name,Email address,Course total (Real)\n{listed}"
    )
    assert (
        umplugin("run", log, grades, "--store", tmp_path / "store", "--out", tmp_path / "out").returncode == 0
    )
    client = create_app(settings_from({"store": tmp_path / "store", "secret": SECRET})).test_client()
    teacher = bearer(sub="1", role="teacher", groups=None, course="1")
    [row] = merged(
        client.post(
            "/courses/1/message",
            data={"to.22": "1", "text": "Hi {first_name}", "do": "send"},
            headers=teacher,
        )
    )
    assert row == {
        "user": "22",
        "name": "Bo Reed",
        "first_name": "Bo",
        "email": "B@example.org",
        "message": "Hi Bo",
    }
    page = next((tmp_path / "out/course-1/views").glob("write-who-flagged*")).read_text()
    table = b64decode(unescape(re.search('base64,([^"]*)', page)[1])).decode()
    assert "C@example.org" in table and "Hello Cy," in table and "Hello Cy," in text_of(page)


def test_a_text_about_one_task_names_no_other(served):
    form = open_form(served, "teacher", f"write?who=work:missing:{task(served)['task']}", "message")
    texts = [row["message"] for row in merged(form({"do": "send"}))]
    assert texts and all(re.findall("“(.*?)”", text) == [QUIZ] for text in texts)


def test_nothing_goes_out_that_was_not_shown_and_a_template_loses_no_text(served):
    form = open_form(served, "teacher", f"write?who=one:{served.stranger}", "message")
    page = form({"do": "send", "text": "Hi {{first_name}}!"})
    assert page.status_code == 400 and rows(served, "contacts") == []
    assert f"Hi {served.names[served.stranger].split()[0]}!" in page.text
    assert 'name="replaced" value="My words"' in form({"template": "reminder", "text": "My words"}).text
    assert ">My words</textarea>" in form({"do": "restore", "replaced": "My words"}).text
    assert mistake_in("Hi {first_name")


def test_whoever_is_set_aside_is_not_ticked(served):
    user = min(missing(served))
    served.post("teacher", "aside", {"user": user})
    page = served.get("teacher", "write?who=work:missing")
    assert f"listed.{user}" in page.text and user not in offered(page)
