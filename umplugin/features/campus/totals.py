"""The two tables across courses."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic_core import from_json

from umplugin.core.entries import Entry
from umplugin.core.table import Row, Table
from umplugin.features.campus import ACROSS, CONTACT_COUNTS_FOR, STANDINGS
from umplugin.features.contact import ASIDE, CONTACT
from umplugin.features.contact.history import contacts_made, set_aside
from umplugin.views.campus import Campus
from umplugin.views.listing import matcher, search_words

_FLAGGED, _MISSING = "coalesce(marked_flagged, flagged)", "coalesce(marked_missing, missing)"
_BY_COURSE = f"""SELECT course, running, count(*) AS students, sum(came) AS active,
    sum(came_before) AS active_before, sum({_MISSING} > 0) AS owing, sum({_MISSING}) AS missing,
    sum({_FLAGGED}) AS flagged, json_group_array(user) FILTER (WHERE {_FLAGGED}) AS users
    FROM facts GROUP BY course"""
# In files, the same id may be two people's. So may the same name, where it is all that they have for an id.
_PERSON = {False: "user", True: "json_array(user, name, iif(name = user, course, ''))"}
_PLACES = """SELECT {person} AS person, course, user, coalesce(full_name, name) AS name, {missing} AS owed,
    iif({flagged} AND user IN (SELECT value FROM json_each(:ever_aside)), NOT is_aside(course, user),
    {flagged}) AS listed FROM facts WHERE running = :running AND {chosen}"""
# One flag weighs more than any number of missing tasks.
_FLAG = 1 << 20
_SCORE = f"sum(ifnull(listed, 0) * {_FLAG} + ifnull(owed, 0))"
# Sorting everybody's names and courses too would take three times as long.
_SCORES = f"""SELECT json_group_array(person || '') AS people, json_group_array(score) AS scores
    FROM (SELECT person, {_SCORE} AS score FROM ({{}}) GROUP BY person)"""
_BY_STUDENT = f"""SELECT user, max(name) AS name, count(*) AS courses, sum(listed) AS flagged,
    sum(owed) AS missing, json_group_object(course, listed) AS flags
    FROM ({{}}) GROUP BY person ORDER BY {_SCORE} DESC, person"""
# Python is asked only about those that may fit: with the first word, or with letters beyond ASCII.
_FITS = """({0} LIKE :word OR user LIKE :word OR length({0}) < length(CAST({0} AS BLOB)))
    AND fits({0} || ' ' || user)"""
_CONTACTS = """SELECT course, user, max(updated) FILTER (WHERE json_extract(value, '$.kind') <> 'unreached'),
    max(json_extract(value, '$.kind') = 'undone') FROM chosen GROUP BY course, user"""


def courses(campus: Campus) -> list[Row]:
    """Those that are running first, and then those with the most flagged."""
    totals = {row["course"]: row for row in campus.select(STANDINGS, _BY_COURSE, by_course=True)}
    flagged = {id: set(from_json(row.pop("users"))) for id, row in totals.items()}
    aside, contacted = _set_aside(campus), _contacted(campus)
    rows, unknown = [], dict.fromkeys(ACROSS["courses"].columns)
    for id, heading in campus.courses.items():
        row = unknown | totals.get(id, {"course": id}) | heading
        if row["flagged"] is not None:
            listed = flagged[id] - aside.get(id, set())
            row |= {"flagged": len(listed), "contacted": len(listed & contacted.get(id, set()))}
        rows.append(row)
    return sorted(rows, key=lambda row: (not row["running"], -(row["flagged"] or 0)))


class Students:
    """Those who are flagged in the most courses first. Courses that are over count only if all are."""

    def __init__(self, campus: Campus) -> None:
        self._campus, self._person = campus, _PERSON[campus.from_files]
        self._aside = _set_aside(campus)
        self._values: dict[str, Any] = {
            "ever_aside": json.dumps([user for users in self._aside.values() for user in users]),
            "running": len(list(campus.select(STANDINGS, "SELECT 1 FROM facts WHERE running LIMIT 1"))),
        }

    def all(self) -> Iterator[Row]:
        return self._details("1")

    def some(self, search: str, start: int, most: int) -> tuple[list[Row], int, int]:
        """With how many fit the search, and how many of them are flagged in several courses."""
        word = f"%{next(iter(search_words(search)), '')}%"
        for found in self._select(
            _SCORES, _FITS.format("coalesce(full_name, name)") if search else "1", search, word=word
        ):
            people, scores = from_json(found["people"]), from_json(found["scores"])
            order = sorted(range(len(people)), key=scores.__getitem__, reverse=True)
            page = json.dumps([people[place] for place in order[start : start + most]])
            # The plus spares SQLite from looking for each person in each course.
            rows = self._details(f"+{self._person} IN (SELECT value FROM json_each(:page))", page=page)
            return list(rows), len(people), sum(score >= 2 * _FLAG for score in scores)
        return [], 0, 0

    def _details(self, chosen: str, **values: Any) -> Iterator[Row]:
        return (
            row | {"flags": from_json(row["flags"])} for row in self._select(_BY_STUDENT, chosen, **values)
        )

    def _select(self, query: str, chosen: str, search: str = "", **values: Any) -> Iterator[Row]:
        places = _PLACES.format(person=self._person, missing=_MISSING, flagged=_FLAGGED, chosen=chosen)
        aside = self._aside
        functions = {"fits": matcher(search), "is_aside": lambda course, user: user in aside.get(course, ())}
        return self._campus.select(STANDINGS, query.format(places), functions, **self._values | values)


def exported_rows(campus: Campus, table: Table) -> list[Row]:
    rows: Iterator[Row]
    if table.name == "courses":
        rows = (
            row | {"as_of": datetime.fromtimestamp(row["as_of"], ZoneInfo(row["timezone"])).isoformat()}
            for row in courses(campus)
        )
    else:
        rows = (
            row | {"flagged_in": [campus.courses[id]["name"] for id, flag in row["flags"].items() if flag]}
            for row in Students(campus).all()
        )
    return [{name: row[name] for name in table.columns} for row in rows]


def _set_aside(campus: Campus) -> dict[str, set[str]]:
    """They are off the teacher's list, and so off these."""
    entries = defaultdict(list)
    for id, user, key, value, time in campus.select_entries(ASIDE, "SELECT * FROM chosen"):
        entries[id].append(Entry(id, ASIDE, user, key, from_json(value), updated=time))
    return {id: set(set_aside(own, campus.courses[id]["as_of"])) for id, own in entries.items()}


def _contacted(campus: Campus) -> dict[str, set[str]]:
    since = {id: heading["as_of"] - CONTACT_COUNTS_FOR for id, heading in campus.courses.items()}
    contacted: dict[str, set[str]] = {id: set() for id in since}
    for id, user, latest, undone in campus.select_entries(CONTACT, _CONTACTS):
        if undone and (view := campus.view(id)):
            made = contacts_made(view.entries(CONTACT, user)).get(user)
            latest = made[-1].updated if made else 0
        if (latest or 0) > since[id]:
            contacted[id].add(user)
    return contacted
