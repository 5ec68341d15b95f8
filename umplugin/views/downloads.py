"""A student's whole model as a file."""

import json
from typing import Any

from umplugin.tables import Audience, catalogue
from umplugin.views.export import plain_rows
from umplugin.views.view import View

MODEL_FILES = {"model.json": "application/json", "model.owl": "application/rdf+xml"}


def model_file(view: View, name: str) -> bytes:
    """One of MODEL_FILES, about `view.subject`."""
    return json.dumps(_model(view), ensure_ascii=False, indent=1).encode()


def _model(view: View) -> dict[str, Any]:
    tables = [table for table in catalogue().values() if table.audience is Audience.OWNER]
    return {table.name: plain_rows(view, table, view.own(table)) for table in tables}
