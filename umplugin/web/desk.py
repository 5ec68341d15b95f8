"""A teacher's own dashboard on their files, with the page that takes more files and asks what they leave
open.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from typing import Any
from urllib.parse import quote
from wsgiref.types import WSGIApplication

from flask import Flask, redirect, request
from markupsafe import Markup
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.wrappers import Response

from umplugin.core.errors import InputError, Question, Stopped
from umplugin.core.roster import NOTES, PEOPLE
from umplugin.pipeline.continuing import continue_with
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.store import Store
from umplugin.views.language import language
from umplugin.views.render import render_document
from umplugin.web.local import fragment, viewers_apps

TEACHER = {"sub": "teacher", "role": "teacher", "groups": None, "grades": True}


class Desk:
    """Files that are dropped on it stay in `scratch` only until they have been read."""

    def __init__(self, request: Request, scratch: Path) -> None:
        self._request, self._scratch, self._busy = request, scratch, Lock()
        self._store, self._words = (
            Store(request.settings.store, create=True),
            language(request.settings.pages.language),
        )
        self._waiting: Sequence[Path] = ()
        self._answers: dict[str, object] = {}
        self.course = request.course or ""
        self.question: Question | None = None

    def take(self, paths: Sequence[Path], **answers: object) -> Report | None:
        """None while a question is open. Raises InputError for files that no answer would mend."""
        self._answers = self._answers | answers if paths is self._waiting else answers
        self._waiting, self.question = paths, None
        try:
            report = continue_with(paths, self._request, self._answers, self.course)
        except Question as question:
            self.question = question
            return None
        finally:
            for folder in self._scratch.iterdir():
                if not (self.question and any(folder in path.parents for path in paths)):
                    shutil.rmtree(folder)
        if report.failed:
            raise Stopped(" ".join(report.problems()))
        # The time and the course were given for those files alone.
        self._request, self.course = Request(self._request.settings), report.current[0]
        return report

    def app(self) -> WSGIApplication:
        app = Flask(__name__, static_folder=None)
        app.config.update(MAX_FORM_PARTS=100_000, MAX_FORM_MEMORY_SIZE=None)
        app.add_url_rule("/", view_func=self._home)
        app.add_url_rule("/files", view_func=self._page)
        app.add_url_rule("/files", view_func=self._post, methods=["POST"])
        viewers = viewers_apps(
            self._request.settings,
            {"teacher": TEACHER},
            lambda root, course: self._bar(root.rpartition("/")[0], course),
        )
        return DispatcherMiddleware(app, viewers)

    def _courses(self) -> dict[str, str]:
        return {
            id: info.name for id in self._store.results.course_ids() if (info := self._store.results.info(id))
        }

    def _bar(self, root: str, course: str) -> Markup:
        return fragment(self._words, "desk_bar", root=root, course=course, courses=self._courses())

    def _home(self) -> Response:
        course = self.course if self.course in self._courses() else next(iter(self._courses()), "")
        path = f"teacher/courses/{quote(course)}/overview" if course and not self.question else "files"
        return redirect(f"{request.script_root}/{path}", 303)

    def _page(self, error: str = "") -> Response:
        course, root = request.values.get("course", self.course), request.script_root
        with self._store.results.reading(course) as snapshot:
            people, notes = (snapshot.rows(table) if snapshot else [] for table in (PEOPLE, NOTES))
        people.sort(key=lambda row: (row["role"] != "staff", row["name"].casefold()))
        body = self._bar(root, course) + fragment(
            self._words,
            "files",
            root=root,
            course=course,
            question=self.question,
            error=error,
            people=people,
            notes=notes,
        )
        html = render_document(self._words, self._words.gettext("Files"), body)
        return Response(html, 400 if error else 200, {"Cache-Control": "no-store"}, mimetype="text/html")

    def _post(self) -> Response:
        with self._busy:
            self.course = request.form.get("course", self.course)
            try:
                paths, answers = self._sent()
                self.take(paths, **answers)
            except (InputError, Stopped) as error:
                return self._page(str(error))
            return self._home()

    def _sent(self) -> tuple[Sequence[Path], dict[str, Any]]:
        form, ticked = request.form, request.form.getlist("staff")
        if files := [file for file in request.files.getlist("files") if file.filename]:
            folder, paths = Path(mkdtemp(dir=self._scratch)), list[Path]()
            for number, file in enumerate(files):
                name = Path(file.filename or "").name.strip(".")[-100:] or "file"
                paths.append(folder / (f"{number}-{name}" if folder / name in paths else name))
                file.save(paths[-1])
            return paths, {}
        if self.question and form.get("setting") == self.question.setting == "files.staff":
            others = [user for user in self.question.choices if user not in ticked]
            return self._waiting, {"files.staff": ticked, "files.students": others}
        if self.question and form.get("setting") == self.question.setting:
            return self._waiting, {self.question.setting: form.get("answer", "")}
        if "roles" in form:
            before = form.getlist("was_staff")
            changes = (
                [user for user in one if user not in other]
                for one, other in ((ticked, before), (before, ticked))
            )
            return [], dict(zip(("files.staff", "files.students"), changes, strict=True))
        raise InputError(self._words.gettext("Choose at least one file."))
