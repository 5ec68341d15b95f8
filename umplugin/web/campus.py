"""Routes across courses. They only read, and are posted to because their tokens are long."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

from flask import Response, copy_current_request_context, request

from umplugin.features.campus import ACROSS
from umplugin.features.campus.pages import TITLES, render_tables, render_work
from umplugin.features.campus.totals import exported_rows
from umplugin.views.export import written
from umplugin.web.downloads import format_asked, table_response
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims

MANAGER = frozenset(["manager"])
# A thread keeps the memory that it has used, so all that goes through many students is left to one.
_worker = ThreadPoolExecutor(1)


def routes() -> Iterator[Route]:
    yield Route("POST", "/across/work", frozenset(["student"]), _work, posted_token=True)
    handlers = {name: partial(_page, name) for name in TITLES}
    handlers |= {f"export/{name}": partial(_download, name) for name in ACROSS}
    for path, handler in handlers.items():
        yield Route(
            "POST", f"/across/{path}", MANAGER, partial(_in_turn, handler), "downloads", posted_token=True
        )


def _in_turn(handler: Callable[..., Response], *arguments: object) -> Response:
    return _worker.submit(copy_current_request_context(handler), *arguments).result()


def _work(service: Service, claims: Claims) -> Response:
    with service.campus(claims, {}) as campus:
        return Response(render_work(campus))


def _page(name: str, service: Service, claims: Claims) -> Response:
    with service.campus(claims, request.args) as campus:
        title = quote(campus.language.gettext("Across courses"))
        return Response(render_tables(campus, name), headers={"Umplugin-Title": title})


def _download(name: str, service: Service, claims: Claims) -> Response:
    format, table = format_asked(), ACROSS[name]
    with service.campus(claims, {}) as campus:
        return table_response(written(exported_rows(campus, table), table, format), format, name)
