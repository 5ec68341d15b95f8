"""Routes for Moodle's privacy provider. They load what reads the log mirror only when called."""

from collections.abc import Iterator

from flask import Response, jsonify

from umplugin.core.erasures import ALL
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims

PRIVACY = frozenset(["privacy"])


def routes() -> Iterator[Route]:
    yield Route("GET", "/people/{user}/courses", PRIVACY, _courses, "privacy")
    yield Route("GET", "/courses/{course}/people", PRIVACY, _people, "privacy")
    yield Route("GET", "/courses/{course}/people/{user}", PRIVACY, _export, "privacy")
    yield Route("DELETE", "/courses/{course}/people", PRIVACY, _erase, "privacy")
    yield Route("DELETE", "/courses/{course}/people/{user}", PRIVACY, _erase, "privacy")


def _courses(service: Service, claims: Claims, user: str) -> Response:
    from umplugin.pipeline.privacy.holdings import courses_holding

    return jsonify(courses=courses_holding(service.store, user))


def _people(service: Service, claims: Claims) -> Response:
    from umplugin.pipeline.privacy.holdings import people_held

    assert claims.course
    return jsonify(people=people_held(service.store, claims.course))


def _export(service: Service, claims: Claims, user: str) -> Response:
    from umplugin.pipeline.privacy.holdings import held_about

    assert claims.course
    return jsonify(held_about(service.store, user, claims.course))


def _erase(service: Service, claims: Claims, user: str = ALL) -> Response:
    from umplugin.pipeline.privacy.erase import erase

    assert claims.course
    erase(service.store, user, claims.course)
    return jsonify(erased=True)
