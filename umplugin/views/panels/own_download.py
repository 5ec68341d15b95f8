"""Links to a student's whole model as files."""

from typing import Any

from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    return {
        "json": view.student_link(view.subject, "model.json"),
        "owl": view.student_link(view.subject, "model.owl"),
    }
