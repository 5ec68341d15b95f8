"""The people, groups and activities that pages name."""

import pandas as pd

from umplugin.analyses.study import Study
from umplugin.days import day_of
from umplugin.phrases import Phrase, dated, phrase
from umplugin.tables import Results
from umplugin.tables.roster import (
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


def analyse(study: Study) -> Results:
    course = study.course
    group_names = _mapping(course.groups, "group", "name")
    teams = _teams(study)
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
        BARRED_ITEMS: _barred(study),
        HIDDEN_MEMBERS: course.hidden_members[course.hidden_members["user"].isin(known)],
        TRANSLATIONS: course.translations,
        OUTCOME_SCALE: pd.DataFrame(
            {
                "in_percent": [study.in_percent(study.outcome_item)],
                "best": pd.Series(study.outcome(undated=True)).max(),
            }
        ),
        CHOICES: _choices(study),
        NOTES: pd.DataFrame({"note": [*course.notes, *_short_log(study)]}),
    }


def _teams(study: Study) -> set[str]:
    course = study.course
    pairs = _pairs(course.groupings, "grouping", "group")
    for grouping in (study.options.grouping, course.team_grouping):
        if groups := {group for candidate, group in pairs if candidate == grouping}:
            return groups
    return set(course.groups["group"][course.groups["may_be_team"]].tolist())


def _barred(study: Study) -> pd.DataFrame:
    course = study.course
    restricted = course.items["item"][course.items["open_to"] == "some"].tolist()
    admitted = set(_pairs(course.access, "item", "user"))
    rows = [
        (user, items)
        for user in course.students.tolist()
        if (items := [item for item in restricted if (item, user) not in admitted])
    ]
    return pd.DataFrame(rows, columns=BARRED_ITEMS.columns)


def _choices(study: Study) -> pd.DataFrame:
    course = study.course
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


def _short_log(study: Study) -> list[Phrase]:
    course = study.course
    if not (course.people["unlogged"][course.is_student].any() and len(course.events)):
        return []
    begins = dated(day_of(course.events["time"].iat[0], course.timezone))
    return [
        phrase("The log that is kept begins on %(day)s. Counts leave out any earlier visits.", day=begins)
    ]
