"""Routes about the whole site, for Moodle's own tasks."""

from collections.abc import Iterator

from flask import Response, jsonify

from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims


def routes() -> Iterator[Route]:
    yield Route("GET", "/courses", frozenset(["site"]), _courses)


def _courses(service: Service, claims: Claims) -> Response:
    return jsonify(courses=service.store.results.course_ids())
