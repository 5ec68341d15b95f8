"""The WSGI application. Every route but /health passes one gate: token, course, role, size and rate."""

import logging
from contextlib import nullcontext
from functools import partial

from flask import Flask, Response, g, jsonify, request
from markupsafe import Markup
from werkzeug import exceptions

from umplugin.core.errors import InputError, Stopped
from umplugin.core.faults import log_fault, trace_of
from umplugin.core.phrases import N_
from umplugin.settings import Settings
from umplugin.store.health import trouble
from umplugin.views.access import Forbidden
from umplugin.views.language import Language, language
from umplugin.web import campus, downloads, pages, people, site
from umplugin.web.limits import PLACES, Lane, RateLimit
from umplugin.web.service import Route, Service
from umplugin.web.tokens import read_claims, strong_secret

_log = logging.getLogger(__name__)
_BUSY = N_("This cannot be done just now. Go back, and try again in a minute.")


def create_app(settings: Settings) -> Flask:
    gate = _Gate(settings)
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=settings.serve.max_body_bytes, PROVIDE_AUTOMATIC_OPTIONS=False)
    app.url_map.merge_slashes = False
    app.add_url_rule("/health", "GET /health", gate.health)
    for route in (*pages.routes(), *downloads.routes(), *people.routes(), *campus.routes(), *site.routes()):
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(
            rule, f"{route.method} {route.path}", partial(gate.admit, route), methods=[route.method]
        )
    app.register_error_handler(exceptions.HTTPException, _http_error)
    app.register_error_handler(Forbidden, lambda error: _notice(_language().say(error.reason), 403))
    app.register_error_handler(InputError, lambda error: _notice(str(error), 400))
    app.register_error_handler(Exception, gate.failure)
    app.after_request(_keep_private)
    return app


class _Gate:
    def __init__(self, settings: Settings) -> None:
        self._secret = strong_secret(settings.secret)
        self._service = Service(settings)
        self._max_body = settings.serve.max_body_bytes
        self._limits = {
            "reads": RateLimit(settings.serve.reads_per_minute),
            "downloads": RateLimit(settings.serve.downloads_per_minute),
            "writes": RateLimit(settings.serve.writes_per_minute),
        }
        self._lanes = {kind: Lane(places, _BUSY) for kind, places in PLACES.items()}

    def health(self) -> tuple[Response, int]:
        if damage := self._service.damage():
            # It answers without a token, so it tells no path.
            return jsonify(status="damaged", cure=damage.replace(f"{self._service.settings.store}/", "")), 503
        return jsonify(status="ok"), 200

    def failure(self, error: Exception) -> Response:
        """The viewer hears whether to try again.

        The cause, which names the server's files, goes to the log.
        """
        cause = str(error) if isinstance(error, Stopped) else trouble(error, self._service.settings.store)
        if cause := cause or self._service.damage(suspected=True):
            _log.error(cause)
            return _notice(_language().gettext(_BUSY), 503)
        log_fault(request.endpoint or "the service", trace_of(error))
        return _notice(
            _language().gettext(N_("Something went wrong. The administrator can find it in the log.")), 500
        )

    def admit(self, route: Route, course: str | None = None, **parts: str) -> Response:
        posted = request.form.get("access_token") if route.posted_token else None
        authorization = f"Bearer {posted}" if posted else request.headers.get("Authorization", "")
        claims = read_claims(authorization, self._secret)
        g.lang = claims.lang
        # A route that names no course takes only a token that names none.
        if claims.course != course or claims.role not in route.roles:
            raise Forbidden("You cannot open this.")
        if claims.logged_in_as and route.kind in ("writes", "privacy"):
            raise Forbidden("Nothing can be changed while you are logged in as someone else.")
        if (request.content_length or 0) > self._max_body:
            raise exceptions.RequestEntityTooLarge(N_("This is too long to save. Go back and shorten it."))
        # Moodle's privacy tasks work in bulk, and have no rate limit.
        if route.kind in self._limits and (seconds := self._limits[route.kind].wait(claims.sub)):
            reason = N_("There have been too many requests. Try again in a minute.")
            raise exceptions.TooManyRequests(reason, retry_after=seconds)
        with self._lanes[route.kind].place() if route.kind in self._lanes else nullcontext():
            return route.handler(self._service, claims, **parts)


def _http_error(error: exceptions.HTTPException) -> Response:
    response = _notice(_language().gettext(error.description or error.name), error.code or 500)
    response.headers.update(error.get_headers())
    return response


def _notice(text: str, status: int) -> Response:
    return Response(Markup('<div class="umplugin" dir="ltr"><p>{}</p></div>\n').format(text), status)


def _language() -> Language:
    return language(g.get("lang", "en"))


def _keep_private(response: Response) -> Response:
    response.headers.extend([("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")])
    return response
