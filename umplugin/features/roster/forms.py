"""The course's options."""

import time
from dataclasses import asdict, replace

from umplugin.core.options import ARMS, OPTIONS, CourseOptions
from umplugin.core.roster import CHOICES
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import OPTIONS_PAGE
from umplugin.views.view import View


def choices(view: View, kind: str) -> dict[str, str]:
    return {row["id"]: row["name"] for row in view.rows(CHOICES) if row["kind"] == kind}


def _starting_anew(old: CourseOptions, arms: dict[str, str]) -> list[str]:
    """The teams whose block changes; or all, where a comparison begins with that."""
    changing = [team for team, arm in arms.items() if arm != old.arm_of(team)]
    return list(arms) if changing and len(set(map(old.arm_of, arms))) == 1 else changing


def _teams(view: View) -> list[str]:
    return [row["group"] for row in view.groups if row["is_team"]]


def _shown(view: View) -> dict[str, str | bool]:
    options = view.options
    chosen = {"grouping": options.grouping, "outcome": options.outcome}
    return {
        **{f"ignore.{forum}": forum in options.ignored_forums for forum in choices(view, "forum")},
        **{kind: id if id in choices(view, kind) else "" for kind, id in chosen.items()},
        "show_levels": options.show_levels,
        "team_levels": options.team_levels,
        **{f"arm.{team}": options.arm_of(team) for team in _teams(view)},
    }


@form("course", OPTIONS_PAGE, shown=_shown)
def options(view: View, fields: Fields) -> None:
    """A teacher chooses what counts in the course, and what students see."""
    old, before = view.options, _shown(view)
    chosen = {kind: fields.get(kind, "") for kind in ("grouping", "outcome")}
    arms = {team: fields.get(f"arm.{team}", ARMS[0]) for team in _teams(view)}
    if any(id and id not in choices(view, kind) for kind, id in chosen.items()) or {*arms.values()} - {*ARMS}:
        raise Rejected("One of these choices is no longer on offer. Please choose again.")
    # What the page does not offer just now, such as another grouping's teams, stays as it is.
    chosen = {kind: getattr(old, kind) if id == before[kind] else id for kind, id in chosen.items()}
    forums = choices(view, "forum")
    wanted = replace(
        old,
        ignored_forums=[forum for forum in old.ignored_forums if forum not in forums]
        + [forum for forum in forums if fields.get(f"ignore.{forum}")],
        grouping=chosen["grouping"],
        outcome=chosen["outcome"],
        show_levels=bool(fields.get("show_levels")),
        team_levels=bool(fields.get("team_levels")),
        arms={team: arm for team, arm in (old.arms | arms).items() if arm != ARMS[0]},
        arm_changes=old.arm_changes | dict.fromkeys(_starting_anew(old, arms), int(time.time())),
    )
    if wanted != old:
        view.put(OPTIONS, "", asdict(wanted))
