"""Routes for tables and for a student's model as files."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial

from flask import Response, request
from werkzeug.exceptions import BadRequest, NotFound
from werkzeug.utils import secure_filename

from umplugin.core.errors import InputError
from umplugin.features.open_model.files import MODEL_FILES, model_file
from umplugin.views.access import Forbidden
from umplugin.views.export import MEDIA_TYPES, export_table, exported_table
from umplugin.views.pages import STUDENT_PATH
from umplugin.web.service import Route, Service
from umplugin.web.tokens import Claims

# The stored size of a table that takes about a twentieth of a second to write.
QUICK_BYTES = {"csv": 400_000, "json": 400_000, "xlsx": 20_000}


def routes() -> Iterator[Route]:
    yield Route("GET", "/courses/{course}/export/{table}", frozenset(["teacher"]), _table, "downloads")
    for name in MODEL_FILES:
        path = f"/courses/{{course}}/{STUDENT_PATH}/{name}"
        yield Route("GET", path, frozenset(["teacher", "student"]), partial(_model, name), "downloads")


def _table(service: Service, claims: Claims, table: str) -> Response:
    format = format_asked()
    try:
        wanted = exported_table(table)
    except InputError as error:
        raise NotFound(str(error)) from None
    query = request.args.to_dict()
    with service.view(claims, query) as view:
        # A table that was worked out but is withheld must not pass for an empty one.
        if (wanted.summed_from or wanted).name in view.course.columns and (reason := view.why(wanted)):
            raise Forbidden(reason)
        group = "".join(f"-{row['name']}" for row in view.groups if row["group"] == view.group)
        quick = view.stored_bytes(wanted) < QUICK_BYTES[format]
    arguments = claims, query, wanted.name, format
    content = _exported(service, *arguments) if quick else service.aside(_exported, *arguments)
    return table_response(content, format, f"course-{claims.course}-{wanted.name}{group}")


def format_asked() -> str:
    if (format := request.args.get("format", "csv")) not in MEDIA_TYPES:
        raise BadRequest(f"The format must be one of {', '.join(MEDIA_TYPES)}.")
    return format


def table_response(content: bytes, format: str, name: str) -> Response:
    mark = BOM_UTF8 if format == "csv" and request.args.get("bom") == "1" else b""
    return file_response(mark + content, MEDIA_TYPES[format], f"{name}.{format}")


def _exported(service: Service, claims: Claims, query: dict[str, str], table: str, format: str) -> bytes:
    with service.view(claims, query) as view:
        return export_table(view, exported_table(table), format, names=True)


def _model(name: str, service: Service, claims: Claims, user: str) -> Response:
    with service.view(claims, {}, user) as view:
        return file_response(
            model_file(view, name), MODEL_FILES[name], f"course-{claims.course}-{user}-{name}"
        )


def file_response(content: bytes, media_type: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{secure_filename(name)}"'} if name else {}
    return Response(content, content_type=media_type, headers=headers)
