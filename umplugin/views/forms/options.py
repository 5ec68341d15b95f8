"""A teacher chooses what counts in the course, and what students see."""

import time
from collections.abc import Mapping
from dataclasses import asdict

from umplugin.options import ARMS, KIND, CourseOptions
from umplugin.phrases import phrase
from umplugin.tables.roster import CHOICES
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def choices(view: View, kind: str) -> dict[str, str]:
    return {row["id"]: row["name"] for row in view.rows(CHOICES) if row["kind"] == kind}


def save(view: View, fields: Mapping[str, str]) -> None:
    if not view.may_configure:
        raise Forbidden(phrase("You may not change this."))
    old = view.options
    chosen = {kind: fields.get(kind, "") for kind in ("grouping", "outcome")}
    teams = [row["group"] for row in view.groups if row["is_team"]]
    arms = {team: arm for team in teams if (arm := fields.get(f"arm.{team}", ARMS[0])) != ARMS[0]}
    if any(id and id not in choices(view, kind) for kind, id in chosen.items()) or {*arms.values()} - {*ARMS}:
        raise Rejected(phrase("One of these choices is no longer on offer. Please choose again."))
    options = CourseOptions(
        ignored_forums=[forum for forum in choices(view, "forum") if fields.get(f"ignore.{forum}")],
        grouping=chosen["grouping"],
        outcome=chosen["outcome"],
        show_levels=bool(fields.get("show_levels")),
        team_levels=bool(fields.get("team_levels")),
        arms=arms,
        arms_since=old.arms_since if arms == old.arms else int(time.time()),
    )
    view.put(KIND, "", asdict(options))


FORM = Form("teacher", save, "options")
