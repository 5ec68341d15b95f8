"""Routes for Moodle's own tasks, and for its administrator."""

import time
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version

from flask import Response, jsonify, request
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import BadRequest

from umplugin.core.days import HOUR
from umplugin.pipeline.copying import Copy, copy_setup
from umplugin.store.progress import LAST_RUN
from umplugin.store.status import UNHEALTHY, course_states
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims

SITE = frozenset(["site"])
# Read at the start, since an upgrade changes the files and not the running service.
VERSION = version("umplugin")
TROUBLES_LISTED = 200


def routes() -> Iterator[Route]:
    yield Route("GET", "/courses", SITE, _courses)
    yield Route("GET", "/status", SITE, _status)
    yield Route("POST", "/copies", SITE, _copy, "writes")


def _courses(service: Service, claims: Claims) -> Response:
    return jsonify(courses=service.store.results.course_ids())


def _status(service: Service, claims: Claims) -> Response:
    if damage := service.damage():
        return jsonify(version=VERSION, damage=damage)
    hours, last = service.settings.pages.stale_hours, service.store.results.state(LAST_RUN)
    courses = course_states(service.store, hours).values()
    troubles = [row for state in UNHEALTHY for row in courses if row["state"] == state]
    return jsonify(
        version=VERSION,
        last_run=last and last | {"overdue": time.time() - last["time"] > hours * HOUR},
        states=Counter(row["state"] for row in courses),
        troubles=troubles[:TROUBLES_LISTED],
    )


def _copy(service: Service, claims: Claims) -> Response:
    try:
        copy = TypeAdapter(Copy).validate_json(request.form.get("copy", ""))
    except ValidationError:
        raise BadRequest("Send the field copy, as JSON with original, course, items and groupings.") from None
    return jsonify(copied=copy_setup(service.store, copy))
