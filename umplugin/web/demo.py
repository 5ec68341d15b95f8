"""Lets a newcomer click through the invented site. It stands where Moodle would, and signs the tokens."""

import secrets
import time
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
import jwt
from flask import Flask, Request, Response, request
from markupsafe import Markup
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.utils import redirect

from umplugin.core.errors import InputError
from umplugin.core.roster import ITEMS, MEMBERS, PEOPLE
from umplugin.features.collaboration import ASSESSMENT
from umplugin.settings import Settings
from umplugin.settings.moodle import MoodleSettings
from umplugin.store import Store
from umplugin.views.language import Language, language
from umplugin.views.render import environment, render_document, styles
from umplugin.web.app import create_app
from umplugin.web.server import serve
from umplugin.web.tokens import ALGORITHM

if TYPE_CHECKING:
    from umplugin.demo import Site

LOOPBACK = "127.0.0.1"
TOKEN_SECONDS = 60
STAND_IN = "/moodle"


def serve_demo(settings: Settings, site: "Site") -> None:
    """Until interrupted. There is no login, so it listens on loopback whatever the settings say."""
    serve(
        demo_app(settings, site),
        settings.serve.model_copy(update={"host": LOOPBACK}),
        lambda address: click.echo(f"Open {address}/ to be a teacher, a tutor or a student. Ctrl+C stops."),
    )


def demo_app(settings: Settings, site: "Site") -> WSGIApplication:
    course, secret = site.courses[0], secrets.token_hex(32)
    app = create_app(settings.model_copy(update={"secret": secret, "moodle": MoodleSettings(url=STAND_IN)}))
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    app.after_request(partial(_as_document, language(settings.pages.language), course))
    mounts: dict[str, WSGIApplication] = {
        f"/{name}": partial(
            _signed, app, claims | {"course": course, "lang": settings.pages.language}, secret
        )
        for name, claims in _personas(Store(settings.store), site, course).items()
    }
    mounts[STAND_IN] = partial(_stand_in, Store(settings.store), language(settings.pages.language), course)
    return DispatcherMiddleware(redirect(f"/teacher/courses/{course}/portlet"), mounts)


def _personas(store: Store, site: "Site", course: str) -> dict[str, dict[str, Any]]:
    staff = site.staff[site.staff["course"] == course].groupby("role")["user"].first()
    with store.results.reading(course) as snapshot:
        people = snapshot.rows(PEOPLE) if snapshot else []
        assessed = snapshot.rows(ASSESSMENT) if snapshot else []
        groups = [row["group"] for row in snapshot.rows(MEMBERS, [staff["tutor"]])] if snapshot else []
    invented = site.tables["user"].set_index("id")["lastname"]
    known = {row["user"]: row["name"] for row in people if row["role"] == "student"}
    if not known or not all(name.endswith(invented.get(int(user), "?")) for user, name in known.items()):
        raise InputError(
            f"{store.folder} does not hold the invented site. Give the demo an empty --out folder."
        )
    # A low level has the most to explain.
    student = next((row["user"] for row in assessed if row["level"] == "low" and row["n_msg"]), min(known))
    return {
        "teacher": {"sub": staff["teacher"], "role": "teacher", "groups": None, "grades": True},
        "tutor": {"sub": staff["tutor"], "role": "teacher", "groups": groups, "grades": True},
        "student": {"sub": student, "role": "student", "groups": None},
    }


def _stand_in(
    store: Store, words: Language, course: str, environ: WSGIEnvironment, respond: StartResponse
) -> Iterable[bytes]:
    with store.results.reading(course) as snapshot:
        names = {row["url"]: row["name"] for row in snapshot.rows(ITEMS)} if snapshot else {}
    title = names.get(Request(environ).full_path, "Moodle")
    text = words.gettext("On a real site, this link opens a page of Moodle. Go back to return to the demo.")
    return Response(render_document(words, title, Markup("<p>{}</p>").format(text)))(environ, respond)


def _signed(
    app: Flask, claims: Mapping[str, Any], secret: str, environ: WSGIEnvironment, respond: StartResponse
) -> Iterable[bytes]:
    token = jwt.encode({**claims, "exp": int(time.time()) + TOKEN_SECONDS}, secret, ALGORITHM)
    return app(environ | {"HTTP_AUTHORIZATION": f"Bearer {token}"}, respond)


def _as_document(words: Language, course: str, response: Response) -> Response:
    if response.mimetype == "text/html":
        body = (
            environment(words)
            .get_template("demo.html")
            .render(
                course=course,
                persona=request.script_root.strip("/"),
                fragment=Markup(response.get_data(as_text=True)),
                styles=styles(),
            )
        )
        title = unquote(response.headers.get("Umplugin-Title", "")) or "umplugin"
        response.set_data(render_document(words, title, Markup(body)))
    return response
