"""Tokens, sizes and rates."""

import time

import jwt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.exceptions import Unauthorized

from tests.served import COURSE, OTHER_COURSE, SECRET, bearer, token
from umplugin.core.errors import InputError
from umplugin.store import Store
from umplugin.web.limits import RateLimit
from umplugin.web.tokens import read_claims, strong_secret

PORTLET = f"/courses/{COURSE}/portlet"
TEACHER = {"sub": "7", "course": COURSE, "role": "teacher", "groups": None, "lang": "en"}


@pytest.mark.parametrize(
    "authorization",
    [
        lambda: "",
        lambda: "Bearer",
        lambda: "Bearer é.é.é",
        lambda: f"Basic {token(**TEACHER)}",
        lambda: f"Bearer {token(**TEACHER, exp=time.time() - 1)}",
        lambda: f"Bearer {token(**TEACHER, secret=SECRET[::-1])}",
        lambda: f"Bearer {token(**TEACHER | {'role': 'admin'})}",
        lambda: f"Bearer {token(**TEACHER | {'sub': ''})}",
        lambda: f"Bearer {token(**TEACHER | {'groups': '12'})}",
        lambda: f"Bearer {token(**TEACHER, wwwroot='javascript:alert(1)')}",
        lambda: f"Bearer {jwt.encode(TEACHER, SECRET)}",
        lambda: f"Bearer {jwt.encode(TEACHER | {'exp': time.time() + 60}, None, 'none')}",
    ],
)
def test_a_bad_token_is_refused(authorization):
    with pytest.raises(Unauthorized):
        read_claims(authorization(), SECRET)


@given(st.data())
def test_a_token_with_any_part_of_its_claims_changed_is_refused(data):
    header, payload, signature = token(**TEACHER, exp=2**40).split(".")
    place = data.draw(st.integers(0, len(payload) - 1))
    changed = payload[:place] + ("A" if payload[place] != "A" else "B") + payload[place + 1 :]
    with pytest.raises(Unauthorized):
        read_claims(f"Bearer {header}.{changed}.{signature}", SECRET)


def test_claims_that_are_left_out_show_nobody_and_no_grades():
    viewer = read_claims(f"Bearer {token(sub='7', role='teacher', timezone='Mars/Olympus')}", SECRET).viewer()
    assert (viewer.groups, viewer.grades, viewer.openable, viewer.timezone) == (frozenset(), False, None, "")


def test_ids_may_be_numbers():
    claims = read_claims(f"Bearer {token(**TEACHER | {'course': 2, 'groups': [1, 2]})}", SECRET)
    assert (claims.course, claims.groups) == ("2", {"1", "2"})


@pytest.mark.parametrize("secret", ["", "secret", SECRET[:31], "ab" * 40, "secret" + " " * 40])
def test_a_weak_secret_is_refused(secret):
    with pytest.raises(InputError, match="UMPLUGIN_SECRET"):
        strong_secret(secret)


def test_a_token_opens_only_its_own_course(served):
    client = served.client()
    assert client.get(PORTLET, headers=bearer(**TEACHER)).status_code == 200
    for course in (OTHER_COURSE, None, ""):
        assert client.get(PORTLET, headers=bearer(**TEACHER | {"course": course})).status_code == 403


def test_a_course_without_results_says_so(served):
    response = served.client().get("/courses/99/portlet", headers=served.headers("student", course="99"))
    assert response.status_code == 404
    assert "has not been analysed yet" in response.text


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        ("inference=level&comment=" + "x" * 300_000, "application/x-www-form-urlencoded", 413),
        ("inference=level&comment=%E9", "application/x-www-form-urlencoded", 400),
        ('{"inference": "level"}', "application/json", 415),
    ],
    ids=["oversized", "not UTF-8", "not a form"],
)
def test_a_bad_body_is_refused_and_nothing_is_saved(served, body, kind, status):
    response = served.client().post(
        f"/courses/{COURSE}/dispute", data=body, content_type=kind, headers=served.headers("student")
    )
    assert response.status_code == status
    assert not Store(served.store).typed.entries(kind="dispute")


def test_one_person_over_the_limit_does_not_stop_another(served):
    client = served.client(**{"serve.reads_per_minute": 2})
    responses = [client.get(PORTLET, headers=served.headers("student")) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 60
    assert client.get(PORTLET, headers=served.headers("classmate")).status_code == 200


def test_a_limit_lifts_when_its_minute_ends():
    limit = RateLimit(2, iter([0, 1, 15, 59.5, 60]).__next__)
    assert [limit.wait("7") for _ in range(5)] == [0, 0, 45, 1, 0]
