"""The commands that serve."""

import os
import shutil
import socket

import pytest
from werkzeug.test import Client

from benchmarks.service import call, during_runs, serving
from tests.served import COURSE, SECRET
from tests.support import umplugin
from umplugin.core.errors import InputError
from umplugin.demo import simulate
from umplugin.web.demo import demo_app


def test_the_service_does_not_start_without_a_secret_or_on_a_taken_port(served):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for secret, cause in (("", "has no secret"), (SECRET, "Address already in use")):
            variables = os.environ | {"UMPLUGIN_SECRET": secret}
            done = umplugin("serve", "--store", served.store, "--port", taken.getsockname()[1], env=variables)
            assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
            assert cause in done.stderr


def test_the_server_listens_on_loopback_names_itself_and_refuses_a_huge_body(served):
    with serving(served.store) as connect:
        connection = connect()
        connection.request("GET", "/health")
        assert (connection.host, connection.getresponse().headers["Server"]) == ("127.0.0.1", "umplugin")
        assert call(connect(), served.viewers["student"], "context", {"about": "x" * 3_000_000})[0] == 413


def test_readers_and_writers_during_runs_lose_nothing(served, monkeypatch):
    monkeypatch.setenv("UMPLUGIN_RUN__ANALYSES", "sessions")
    outcome = during_runs(served.site, f"sqlite:///{served.database}", served.store, clients=8, runs=2)
    assert (outcome.failed, outcome.mixed, outcome.lost) == (0, 0, 0)
    assert outcome.reads and outcome.writes


def test_a_store_that_was_rebuilt_is_served_without_a_restart(served):
    client, headers = served.client(), served.headers("teacher", course="3")
    assert client.get("/courses/3/portlet", headers=headers).status_code == 200
    shutil.rmtree(served.store)
    assert client.get("/courses/3/portlet", headers=headers).status_code == 503
    served.run("--course", COURSE)
    assert client.get("/courses/3/portlet", headers=headers).status_code == 404


def test_the_demo_has_a_teacher_a_tutor_and_a_student(served):
    client = Client(demo_app(served.settings(), served.site))
    assert "Open the dashboard" in client.get("/", follow_redirects=True).text
    teacher, tutor, student = (
        client.get(f"/{persona}/courses/{COURSE}/export/students")
        for persona in ("teacher", "tutor", "student")
    )
    assert 1 < len(tutor.text.splitlines()) < len(teacher.text.splitlines()) == 1 + len(served.students)
    assert student.status_code == 403
    assert "Your level so far: Low" in client.get(f"/student/courses/{COURSE}/portlet").text
    assert client.get("/teacher/courses/3/portlet").status_code == 403


def test_the_demo_serves_no_other_site(served):
    with pytest.raises(InputError, match="does not hold the invented site"):
        demo_app(served.settings(), simulate(12, days=7))
