"""Routes for the pages, and for the forms on them."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import parse_qsl, quote, unquote

from flask import Response, request
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from umplugin.views.forms import Again, Outdated, Rejected, Reply, all_forms
from umplugin.views.pages import OVERVIEW, STUDENT_PATH, Page, find_page, pages
from umplugin.views.render import page_title, render_page
from umplugin.views.view import View, place_in, student_path
from umplugin.web.downloads import file_response
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims
from umplugin.web.updates import update

FORM_TYPE = "application/x-www-form-urlencoded"


def routes() -> Iterator[Route]:
    yield Route("GET", "/courses/{course}/", frozenset(["teacher", "student"]), _home)
    for path in dict.fromkeys(page.path for page in pages()):
        roles = frozenset(page.role for page in pages() if page.path == path)
        yield Route("GET", f"/courses/{{course}}/{path}", roles, partial(_show, path))
    for name, form in all_forms().items():
        yield Route(
            "POST", f"/courses/{{course}}/{name}", frozenset([form.role]), partial(_submit, name), "writes"
        )


def _home(service: Service, claims: Claims) -> Response:
    return _show(OVERVIEW.path if claims.role == "teacher" else STUDENT_PATH, service, claims)


def _show(path: str, service: Service, claims: Claims, user: str = "") -> Response:
    page = find_page(path, claims.role)
    assert page
    with service.view(claims, request.args, user) as view:
        if view.is_behind and view.course.digests:  # Its process may have been killed.
            update(service.store.folder, view.course.id, waiting=False)
        return _rendered(view, page)


def _submit(name: str, service: Service, claims: Claims) -> Response:
    form, fields = all_forms()[name], _fields()
    page, subject = _page_at(fields.get("back", ""), claims.role)
    page = page or form.page
    if page.path == STUDENT_PATH and claims.role == "teacher":
        subject = subject or fields.get("user", "")
        page = page if subject else OVERVIEW
    place = place_in(dict(parse_qsl(f"{fields.get('place', '')}&{fields.get('then', '')}")))
    with service.view(claims, {**place, "saved": "", "group": fields.get("group", "")}, subject) as view:
        try:
            reply = form.submit(view, fields)
        except Rejected as rejected:
            return _rendered(view, page, 409 if isinstance(rejected, Outdated) else 400)
        again = _rendered(view, page) if isinstance(reply, Again) else None
    service.store.copy_records()
    if again:
        return again
    if isinstance(reply, Reply):
        return _audited(view, file_response(*reply))
    place |= reply if isinstance(reply, dict) else {}
    if view.changed_what_analyses_read and view.awaits_analysis:
        if view.course.digests:
            update(service.store.folder, view.course.id)
        with service.view(claims, {}) as after:
            place["behind"] = "1" * after.awaits_analysis
    location = view.link(student_path(view.subject) if page.path == STUDENT_PATH else page.path, **place)
    headers = {"Location": location + "#um-saved" * ("saved" in place)}
    return _audited(view, Response(status=303, headers=headers))


def _audited(view: View, response: Response) -> Response:
    """Tells the block what a teacher has changed, for Moodle's log."""
    response.headers["Umplugin-Changed-Course"] = "1" * ("" in view.saved_about)
    response.headers["Umplugin-Changed-Students"] = ",".join(map(quote, sorted(view.saved_about - {""})))
    return response


def _rendered(view: View, page: Page, status: int = 200) -> Response:
    html = render_page(view, page)
    return Response(
        html, status, {"Umplugin-Title": quote(page_title(view, page)), "Umplugin-Page": view.path}
    )


def _page_at(path: str, role: str) -> tuple[Page | None, str]:
    """The page that a form came from, and the student whom it is about."""
    folder, _, user = path.partition("/")
    if user and f"{folder}/{{user}}" == STUDENT_PATH:
        return find_page(STUDENT_PATH, role), unquote(user)
    return find_page(path, role), ""


def _fields() -> dict[str, str]:
    """Strictly: Flask would pass a body that it cannot read as an empty form, which can clear answers."""
    if request.mimetype != FORM_TYPE:
        raise UnsupportedMediaType(f"Send the form as {FORM_TYPE}.")
    try:
        fields = dict(parse_qsl(request.get_data().decode(), keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError:
        raise BadRequest("Send the form in UTF-8.") from None
    fields.pop("sesskey", None)
    return fields
