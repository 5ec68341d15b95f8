"""The people, groups and activities that pages name."""

from collections import defaultdict
from math import inf

import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core import roster
from umplugin.core.course import cells
from umplugin.core.days import day_of
from umplugin.core.keys import folded
from umplugin.core.phrases import Phrase, dated, phrase
from umplugin.core.table import Results


def analyse(inputs: Inputs) -> Results:
    course = inputs.course
    group_names = dict(cells(course.groups, "group", "name"))
    teams = _teams(inputs)
    known = set(course.people["user"].tolist())
    place = {group: number for number, group in enumerate(group_names)}
    members = sorted(
        {pair for pair in cells(course.members, "group", "user") if pair[0] in place and pair[1] in known},
        key=lambda pair: (place[pair[0]], pair[1]),
    )
    first_team = {user: group for group, user in reversed(members) if group in teams}
    filled = dict.fromkeys(group for group, _ in members)
    sections = dict(cells(course.sections, "section", "name"))
    ids = course.items["item"].to_numpy(object)
    return {
        roster.PEOPLE: course.people[["user", "name", "role", "suspended"]].assign(
            team=[first_team.get(user, "") for user in course.people["user"].tolist()]
        ),
        roster.MEMBERS: pd.DataFrame(
            [(user, group, group_names[group], group in teams) for group, user in members],
            columns=roster.MEMBERS.columns,
        ),
        roster.GROUPS: pd.DataFrame(
            [(group, group_names[group], group in teams) for group in filled], columns=roster.GROUPS.columns
        ),
        roster.ITEMS: course.items[list(roster.ITEMS.columns)].assign(
            section=[sections.get(section, "") for section in course.items["section"].tolist()]
        ),
        roster.FULL_NAMES: course.people[course.people["full_name"] != ""][["user", "full_name"]].set_axis(
            roster.FULL_NAMES.columns, axis=1
        ),
        roster.NAMESAKES: _namesakes(inputs, {user: group_names[team] for user, team in first_team.items()}),
        roster.CLOSED_ITEMS: course.items[course.items["open_to"] == "none"][["item"]],
        roster.BARRED_ITEMS: pd.DataFrame(
            [
                (user, ids[row].tolist())
                for user, row in zip(course.students, course.barred, strict=True)
                if row.any()
            ],
            columns=roster.BARRED_ITEMS.columns,
        ),
        roster.HIDDEN_MEMBERS: course.hidden_members[course.hidden_members["user"].isin(known)],
        roster.TRANSLATIONS: course.translations,
        roster.OUTCOME_SCALE: pd.DataFrame(
            {
                "in_percent": [inputs.in_percent(inputs.outcome_item)],
                "best": pd.Series(inputs.outcome(undated=True)).max(),
            }
        ),
        roster.CHOICES: _choices(inputs),
        roster.NOTES: pd.DataFrame({"note": [*course.notes, *_short_log(inputs)]}),
    }


def _namesakes(inputs: Inputs, teams: dict[str, str]) -> pd.DataFrame:
    """By their teams where those differ, else by their ids."""
    named = defaultdict(list)
    for user, name in cells(inputs.course.student_rows, "user", "name"):
        named[folded(name)].append(user)
    rows = []
    for users in (users for users in named.values() if users[1:]):
        apart = len({teams[user] for user in users if user in teams}) == len(users)
        rows += [(user, teams[user] if apart else f"#{user}") for user in users]
    return pd.DataFrame(rows, columns=roster.NAMESAKES.columns)


def _teams(inputs: Inputs) -> set[str]:
    course = inputs.course
    pairs = list(cells(course.groupings, "grouping", "group"))
    for grouping in (inputs.options.grouping, course.team_grouping):
        if groups := {group for candidate, group in pairs if candidate == grouping}:
            return groups
    return set(course.groups["group"][course.groups["may_be_team"]].tolist())


def _choices(inputs: Inputs) -> pd.DataFrame:
    course = inputs.course
    item_names = dict(cells(course.items, "item", "name"))
    offered = {
        "forum": {id: item_names.get(id, id) for id in sorted(course.posts["forum"].unique())},
        "grouping": dict(cells(course.groupings, "grouping", "name")),
        "outcome": {name: name for name in _in_course_order(inputs)},
    }
    rows = [(kind, id, name) for kind, names in offered.items() for id, name in names.items() if id]
    return pd.DataFrame(rows, columns=roster.CHOICES.columns)


def _in_course_order(inputs: Inputs) -> list[str]:
    """Grade items by time, or by the course page where that places more.

    The rest follow in the gradebook's order.
    """
    names = [name for name in inputs.course.grades["name"].unique() if name]
    places: dict[str, float] = {
        name.casefold(): row for row, name in enumerate(inputs.course.items["name"].tolist())
    }
    listed = places if len(inputs.course.sections) else {}
    times = inputs.grade_times if names else {}
    known = max(
        times, listed, key=lambda order: sum(name.casefold() in order for name in names) + (order is times)
    )
    return sorted(names, key=lambda name: known.get(name.casefold(), inf))


def _short_log(inputs: Inputs) -> list[Phrase]:
    course = inputs.course
    if not (course.people["unlogged"][course.is_student].any() and len(course.events)):
        return []
    begins = dated(day_of(course.events["time"].iat[0], course.timezone))
    return [
        phrase("The log that is kept begins on %(day)s. Counts leave out any earlier visits.", day=begins)
    ]
