"""Lets in one browser, by a link that works once.

Cookies go to every port of a host, and other pages can post to any address that they know. So the pages lie
under a secret path, and the cookie is sent only there.
"""

import secrets
from collections.abc import Iterable
from threading import Lock
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

from umplugin.web.local import HOSTS

_COOKIE = "umplugin"


class Door:
    def __init__(self, app: WSGIApplication, refusal: str) -> None:
        self.link, self._root = (f"/{secrets.token_urlsafe(24)}" for _ in range(2))
        self._key, self._unused = secrets.token_urlsafe(32), Lock()
        self._refusal = Response(refusal, 403, mimetype="text/plain")
        self._app = DispatcherMiddleware(self._refusal, {self._root: app})

    def __call__(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        def unframed(status: str, headers: list[tuple[str, str]], *more: object) -> object:
            return respond(status, [*headers, ("X-Frame-Options", "DENY")])

        return self._answer(Request(environ))(environ, unframed)  # type: ignore[arg-type]

    def _answer(self, request: Request) -> WSGIApplication:
        if request.headers.get("Host", "").rsplit(":", 1)[0] not in HOSTS:
            return self._refusal
        if _same(request.path, self.link) and self._unused.acquire(blocking=False):
            response = redirect(f"{self._root}/", 303)
            response.set_cookie(_COOKIE, self._key, path=self._root, httponly=True, samesite="Lax")
            return response
        foreign = (
            request.method != "GET" and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
        )
        return (
            self._app if _same(request.cookies.get(_COOKIE, ""), self._key) and not foreign else self._refusal
        )


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
