"""A student's whole model as a file."""

import re
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_json

from umplugin.core.catalogue import catalogue
from umplugin.core.table import Audience
from umplugin.features.collaboration import ASSESSMENT, COUNTS, WEEKLY
from umplugin.features.open_model import CONTEXT, questionnaire
from umplugin.views.export import plain_rows
from umplugin.views.render import environment
from umplugin.views.view import View

MODEL_FILES = {"model.json": "application/json", "model.owl": "application/rdf+xml"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def model_file(view: View, name: str) -> bytes:
    """One of MODEL_FILES, about `view.subject`."""
    model = _open_model(view)
    if name == "model.owl":
        template = environment(view.language).get_template("open_model/model.owl")
        return _NOT_XML.sub("", template.render(model, parts=questionnaire.PARTS, counts=COUNTS)).encode()
    tables = [
        table for table in catalogue().values() if table.audience is Audience.OWNER and not view.why(table)
    ]
    model["tables"] = {table.name: plain_rows(view, table, view.own(table)) for table in tables}
    model["typed"] = [
        {"kind": entry.kind, "key": entry.key, "value": entry.value, "shared_with": entry.readers}
        for entry in view.entries(None, view.subject)
    ]
    return to_json(model, indent=1)


def _open_model(view: View) -> dict[str, Any]:
    assessment = next(iter(view.own(ASSESSMENT)), {})
    return {
        "course": view.course.id,
        "user": view.subject,
        "name": view.names.get(view.subject, ""),
        "as_of": datetime.fromtimestamp(view.course.as_of, UTC).isoformat(),
        "context": {
            key: answer
            for entry in view.entries(CONTEXT, view.subject)
            for key, answer in entry.value.items()
        },
        "process": [{name: row[name] for name in ("week", *COUNTS)} for row in view.own(WEEKLY)],
        "assessment": {name: assessment.get(name) for name in ("level", "grade")},
    }
