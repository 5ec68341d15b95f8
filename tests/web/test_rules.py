"""Every route, as every kind of viewer."""

from urllib.parse import urlsplit

import pytest

from tests.served import COURSE, OTHER_COURSE, analysed_site
from umplugin.store import Store

CONFIGURERS = {"teacher", "teacher without grades"}
LABELLERS = CONFIGURERS | {"non-editing teacher", "tutor"}
WRITING_TEACHERS = LABELLERS | {"tutor without groups"}
TEACHERS = WRITING_TEACHERS | {"teacher logged in as"}
WRITING_STUDENTS = {"student", "classmate"}
STUDENTS = WRITING_STUDENTS | {"student logged in as"}
# {user} is "student", who is in the tutor's groups.
SEE_THE_STUDENT = (TEACHERS - {"tutor without groups"}) | (STUDENTS - {"classmate"})
MANAGERS = {"manager", "manager logged in as"}
ANYONE = None

# Who gets through; everybody else gets 403, and without a token 401. A write comes with valid fields.
RULES = {
    "GET /health": ANYONE,
    "GET /courses/{course}/": TEACHERS | STUDENTS,
    "GET /courses/{course}/portlet": TEACHERS | STUDENTS,
    "GET /courses/{course}/overview": TEACHERS,
    "GET /courses/{course}/work": TEACHERS,
    "GET /courses/{course}/write": TEACHERS,
    "GET /courses/{course}/digest": TEACHERS,
    "GET /courses": {"site"},
    "GET /status": {"site"},
    "POST /copies": {"site"},
    "POST /across/courses": MANAGERS,
    "POST /across/students": MANAGERS,
    "POST /across/export/courses": MANAGERS,
    "POST /across/export/students_across": MANAGERS,
    "POST /across/work": {"student across courses"},
    "GET /courses/{course}/collaboration": TEACHERS,
    "GET /courses/{course}/routes": TEACHERS,
    "GET /courses/{course}/habits": TEACHERS,
    "GET /courses/{course}/students": TEACHERS,
    "GET /courses/{course}/options": TEACHERS,
    "GET /courses/{course}/students/{user}": SEE_THE_STUDENT,
    "GET /courses/{course}/students/{user}/model.json": SEE_THE_STUDENT,
    "GET /courses/{course}/students/{user}/model.owl": SEE_THE_STUDENT,
    "GET /courses/{course}/export/{table}": TEACHERS,
    "POST /courses/{course}/context": WRITING_STUDENTS,
    "POST /courses/{course}/dispute": WRITING_STUDENTS,
    "POST /courses/{course}/ratings": WRITING_STUDENTS,
    "POST /courses/{course}/signals": WRITING_STUDENTS,
    "POST /courses/{course}/settle": WRITING_TEACHERS,
    "POST /courses/{course}/labels": LABELLERS,
    "POST /courses/{course}/options": CONFIGURERS,
    "POST /courses/{course}/own_metric": CONFIGURERS,
    "POST /courses/{course}/path": CONFIGURERS,
    "POST /courses/{course}/contacted": LABELLERS,
    "POST /courses/{course}/message": LABELLERS,
    "POST /courses/{course}/sent": LABELLERS,
    "POST /courses/{course}/note": LABELLERS,
    "POST /courses/{course}/aside": LABELLERS,
    "POST /courses/{course}/tasks": CONFIGURERS,
    "POST /courses/{course}/excuse": LABELLERS,
    "POST /courses/{course}/gain_tests": {"teacher"},
    "POST /courses/{course}/habit_model": {"teacher"},
    "GET /people/{user}/courses": {"site privacy"},
    "GET /courses/{course}/people": {"privacy"},
    "GET /courses/{course}/people/{user}": {"privacy"},
    "DELETE /courses/{course}/people": {"privacy"},
    "DELETE /courses/{course}/people/{user}": {"privacy"},
}


def valid_fields(served):
    return {
        "context": {"about": "An answer"},
        "dispute": {"inference": "level"},
        "signals": {"item": "9", "seconds": "30", "scrolls": "2", "prints": "0"},
        "labels": {f"label_{served.student}": "3"},
        "contacted": {"user": served.student},
        "tasks": {"change": "reset"},
        "excuse": {
            "user": served.student,
            "task": served.command("export", "tasks", "--course", COURSE).splitlines()[1].partition(",")[0],
        },
        **{
            form: {"to." + served.student: "1", "note": "A note"}
            for form in ("message", "sent", "note", "aside")
        },
        "copies": {"copy": '{"original": "2", "course": "3", "items": {}, "groupings": {}}'},
        "own_metric": {"indicators": ""},
        "path": {"name": "Any two", "original": "Any two", "expression": "* ; *"},
    }


def test_every_route_has_a_stated_rule(tmp_path_factory):
    routes = analysed_site(tmp_path_factory.getbasetemp()).client().application.url_map.iter_rules()
    served = {f"{method} {route.rule}" for route in routes for method in route.methods - {"HEAD"}}
    assert {route.replace("<", "{").replace(">", "}") for route in served} == RULES.keys()


@pytest.mark.parametrize("route", RULES)
def test_a_route_admits_exactly_whom_its_rule_names(served, route):
    client, typed, allowed = served.client(), Store(served.store).typed, RULES[route]
    method, path = route.format(course=COURSE, user=served.student, table="students").split()
    form = (
        {"data": valid_fields(served).get(path.rpartition("/")[2], {"back": ""})} if method == "POST" else {}
    )

    def status(headers):
        return client.open(path, method=method, headers=headers, **form).status_code

    if allowed is ANYONE:
        assert status({}) == 200
        return
    before = typed.entries()
    assert status({}) == 401
    for viewer in served.viewers:
        assert status(served.headers(viewer, exp=1)) == 401
        assert status(served.headers(viewer, course=OTHER_COURSE)) == 403
        if viewer not in allowed:
            assert (viewer, status(served.headers(viewer))) == (viewer, 403)
    assert typed.entries() == before
    for viewer in sorted(allowed):
        assert (viewer, status(served.headers(viewer, sends=True))) == (
            viewer,
            303 if route.startswith("POST /courses/") and not path.endswith("message") else 200,
        )


@pytest.mark.parametrize("back", ["https://elsewhere.example.org/", "//elsewhere.example.org", "overview"])
def test_a_form_leads_back_only_to_a_page_of_the_viewers_own(served, back):
    response = served.client().post(
        f"/courses/{COURSE}/dispute",
        data={"inference": "level", "back": back},
        headers=served.headers("student"),
    )
    assert urlsplit(response.location)[1:3] == ("", f"/courses/{COURSE}/students/{served.student}")


def test_a_rejected_form_comes_back_with_what_was_typed(served):
    fields = {"name": "My <path>", "expression": "( *", "back": "routes"}
    response = served.client().post(f"/courses/{COURSE}/path", data=fields, headers=served.headers("teacher"))
    assert response.status_code == 400
    assert "Not saved." in response.text and "My &lt;path&gt;" in response.text
