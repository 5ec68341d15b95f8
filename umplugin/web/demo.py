"""Lets a newcomer click through the invented site."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
from flask import Request, Response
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
from umplugin.views.render import render_document
from umplugin.web.local import LOOPBACK, fragment, viewers_apps
from umplugin.web.server import serve

if TYPE_CHECKING:
    from umplugin.demo import Site

STAND_IN = "/moodle"


def serve_demo(settings: Settings, site: "Site") -> None:
    """Until interrupted. There is no login, so it listens on loopback whatever the settings say."""
    serve(
        demo_app(settings, site),
        settings.serve.model_copy(update={"host": LOOPBACK}),
        lambda address: click.echo(f"Open {address}/ to be a teacher, a tutor or a student. Ctrl+C stops."),
    )


def demo_app(settings: Settings, site: "Site") -> WSGIApplication:
    course, store, words = site.courses[0], Store(settings.store), language(settings.pages.language)
    mounts = viewers_apps(
        settings.model_copy(update={"moodle": MoodleSettings(url=STAND_IN)}),
        {name: claims | {"course": course} for name, claims in _personas(store, site, course).items()},
        lambda root, _: fragment(words, "demo_bar", course=course, persona=root.strip("/")),
    )
    mounts[STAND_IN] = partial(_stand_in, store, words, course)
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
