"""The dashboard with no Moodle before it.

This stands where Moodle would: it signs the tokens and frames the pages.
"""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import jwt
from flask import Flask, Response, request
from markupsafe import Markup

from umplugin.settings import Settings
from umplugin.views.language import Language, language
from umplugin.views.render import environment, render_document, styles
from umplugin.web.app import create_app
from umplugin.web.tokens import ALGORITHM

LOOPBACK = "127.0.0.1"
HOSTS = [LOOPBACK, "localhost"]
TOKEN_SECONDS = 60


def viewers_apps(
    settings: Settings, viewers: Mapping[str, Mapping[str, Any]], bar: Callable[[str, str], Markup]
) -> dict[str, WSGIApplication]:
    """One for each viewer's claims, by its path.

    `bar` gives what stands above a page, from its root and course.
    """
    secret, words = secrets.token_hex(32), language(settings.pages.language)
    app = create_app(settings.model_copy(update={"secret": secret}))
    app.config["TRUSTED_HOSTS"] = HOSTS
    app.after_request(partial(_as_document, words, bar))
    return {
        f"/{name}": partial(_signed, app, {"lang": settings.pages.language, **claims}, secret)
        for name, claims in viewers.items()
    }


def fragment(words: Language, template: str, **context: Any) -> Markup:
    return Markup(environment(words).get_template(f"local/{template}.html").render(context, styles=styles()))


def _course_in(path: str) -> str:
    return path.removeprefix("/courses/").partition("/")[0]


def _signed(
    app: Flask, claims: Mapping[str, Any], secret: str, environ: WSGIEnvironment, respond: StartResponse
) -> Iterable[bytes]:
    course = _course_in(environ["PATH_INFO"].encode("latin-1").decode(errors="replace"))
    token = jwt.encode(
        {"course": course, **claims, "exp": int(time.time()) + TOKEN_SECONDS}, secret, ALGORITHM
    )
    return app(environ | {"HTTP_AUTHORIZATION": f"Bearer {token}"}, respond)


def _as_document(words: Language, bar: Callable[[str, str], Markup], response: Response) -> Response:
    if response.mimetype == "text/html":
        body = bar(request.script_root, _course_in(request.path)) + Markup(response.get_data(as_text=True))
        response.set_data(
            render_document(words, unquote(response.headers.get("Umplugin-Title", "")) or "umplugin", body)
        )
    return response
