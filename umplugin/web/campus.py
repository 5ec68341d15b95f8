"""Routes across courses. They only read, and are posted to because their tokens are long."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from flask import Response, request

from umplugin.features.campus import ACROSS
from umplugin.features.campus.pages import TITLES, render_tables, render_work
from umplugin.features.campus.totals import exported_rows
from umplugin.views.export import written
from umplugin.web.downloads import format_asked, table_response
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims

MANAGER = frozenset(["manager"])
# The students of more courses take long to write, and so much memory that the service should not keep it.
QUICK_COURSES = 50


def routes() -> Iterator[Route]:
    yield Route("POST", "/across/work", frozenset(["student"]), _work, posted_token=True)
    for name in TITLES:
        yield Route("POST", f"/across/{name}", MANAGER, partial(_page, name), posted_token=True)
    for name in ACROSS:
        handler = partial(_download, name)
        yield Route("POST", f"/across/export/{name}", MANAGER, handler, "downloads", posted_token=True)


def _work(service: Service, claims: Claims) -> Response:
    with service.campus(claims, {}) as campus:
        return Response(render_work(campus))


def _page(name: str, service: Service, claims: Claims) -> Response:
    with service.campus(claims, request.args) as campus:
        title = quote(campus.language.gettext("Across courses"))
        return Response(render_tables(campus, name), headers={"Umplugin-Title": title})


def _download(name: str, service: Service, claims: Claims) -> Response:
    arguments = claims, name, (format := format_asked())
    quick = len(claims.viewers()) <= QUICK_COURSES
    content = _exported(service, *arguments) if quick else service.aside(_exported, *arguments)
    return table_response(content, format, name)


def _exported(service: Service, claims: Claims, name: str, format: str) -> bytes:
    with service.campus(claims, {}) as campus:
        return written(exported_rows(campus, ACROSS[name]), ACROSS[name], format)
