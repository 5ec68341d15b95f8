"""The people, groups and activities that pages name."""

import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.days import day_of
from umplugin.core.phrases import Phrase, dated, phrase
from umplugin.core.roster import (
    BARRED_ITEMS,
    CHOICES,
    CLOSED_ITEMS,
    FULL_NAMES,
    GROUPS,
    HIDDEN_MEMBERS,
    ITEMS,
    MEMBERS,
    NOTES,
    OUTCOME_SCALE,
    PEOPLE,
    TRANSLATIONS,
)
from umplugin.core.table import Results


def analyse(inputs: Inputs) -> Results:
    course = inputs.course
    group_names = _mapping(course.groups, "group", "name")
    teams = _teams(inputs)
    known = set(course.people["user"].tolist())
    place = {group: number for number, group in enumerate(group_names)}
    members = sorted(
        {pair for pair in _pairs(course.members, "group", "user") if pair[0] in place and pair[1] in known},
        key=lambda pair: (place[pair[0]], pair[1]),
    )
    first_team = {user: group for group, user in reversed(members) if group in teams}
    filled = dict.fromkeys(group for group, _ in members)
    sections = _mapping(course.sections, "section", "name")
    return {
        PEOPLE: course.people[["user", "name", "role", "suspended"]].assign(
            team=[first_team.get(user, "") for user in course.people["user"].tolist()]
        ),
        MEMBERS: pd.DataFrame(
            [(user, group, group_names[group], group in teams) for group, user in members],
            columns=MEMBERS.columns,
        ),
        GROUPS: pd.DataFrame(
            [(group, group_names[group], group in teams) for group in filled], columns=GROUPS.columns
        ),
        ITEMS: course.items[list(ITEMS.columns)].assign(
            section=[sections.get(section, "") for section in course.items["section"].tolist()]
        ),
        FULL_NAMES: course.people[course.people["full_name"] != ""][["user", "full_name"]].set_axis(
            FULL_NAMES.columns, axis=1
        ),
        CLOSED_ITEMS: course.items[course.items["open_to"] == "none"][["item"]],
        BARRED_ITEMS: _barred(inputs),
        HIDDEN_MEMBERS: course.hidden_members[course.hidden_members["user"].isin(known)],
        TRANSLATIONS: course.translations,
        OUTCOME_SCALE: pd.DataFrame(
            {
                "in_percent": [inputs.in_percent(inputs.outcome_item)],
                "best": pd.Series(inputs.outcome(undated=True)).max(),
            }
        ),
        CHOICES: _choices(inputs),
        NOTES: pd.DataFrame({"note": [*course.notes, *_short_log(inputs)]}),
    }


def _teams(inputs: Inputs) -> set[str]:
    course = inputs.course
    pairs = _pairs(course.groupings, "grouping", "group")
    for grouping in (inputs.options.grouping, course.team_grouping):
        if groups := {group for candidate, group in pairs if candidate == grouping}:
            return groups
    return set(course.groups["group"][course.groups["may_be_team"]].tolist())


def _barred(inputs: Inputs) -> pd.DataFrame:
    course = inputs.course
    restricted = course.items["item"][course.items["open_to"] == "some"].tolist()
    admitted = set(_pairs(course.access, "item", "user"))
    rows = [
        (user, items)
        for user in course.students.tolist()
        if (items := [item for item in restricted if (item, user) not in admitted])
    ]
    return pd.DataFrame(rows, columns=BARRED_ITEMS.columns)


def _choices(inputs: Inputs) -> pd.DataFrame:
    course = inputs.course
    item_names = _mapping(course.items, "item", "name")
    offered = {
        "forum": {id: item_names.get(id, id) for id in sorted(course.posts["forum"].unique())},
        "grouping": _mapping(course.groupings, "grouping", "name"),
        "outcome": {name: name for name in sorted(course.grades["name"].unique())},
    }
    rows = [(kind, id, name) for kind, names in offered.items() for id, name in names.items() if id]
    return pd.DataFrame(rows, columns=CHOICES.columns)


def _pairs(frame: pd.DataFrame, left: str, right: str) -> list[tuple[str, str]]:
    return list(zip(frame[left].tolist(), frame[right].tolist(), strict=True))


def _mapping(frame: pd.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(_pairs(frame, key, value))


def _short_log(inputs: Inputs) -> list[Phrase]:
    course = inputs.course
    if not (course.people["unlogged"][course.is_student].any() and len(course.events)):
        return []
    begins = dated(day_of(course.events["time"].iat[0], course.timezone))
    return [
        phrase("The log that is kept begins on %(day)s. Counts leave out any earlier visits.", day=begins)
    ]
