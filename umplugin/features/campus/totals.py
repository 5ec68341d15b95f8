"""The two tables across courses."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic_core import from_json

from umplugin.core.table import Row, Table
from umplugin.features.campus import ACROSS, CONTACT_COUNTS_FOR, STANDINGS
from umplugin.features.contact import ASIDE, CONTACT
from umplugin.features.contact.history import contacts_made, moment_of, set_aside
from umplugin.views.campus import Campus
from umplugin.views.listing import matcher

_FLAGGED, _MISSING = "coalesce(marked_flagged, flagged)", "coalesce(marked_missing, missing)"
_BY_COURSE = f"""SELECT course, running, count(*) AS students, sum(came) AS active,
    sum(came_before) AS active_before, sum({_MISSING} > 0) AS owing, sum({_MISSING}) AS missing,
    sum({_FLAGGED}) AS flagged, json_group_array(user) FILTER (WHERE {_FLAGGED}) AS users
    FROM facts GROUP BY course"""
# In files, the same id may be two people's. So may the same name, where it is all that they have for an id.
_SAME_PERSON = {False: "user", True: "user, name, iif(name = user, course, '')"}
_BY_STUDENT = """SELECT user, max(coalesce(full_name, name)) AS name, count(*) AS courses,
    sum(listed) AS flagged, sum(owed) AS missing, json_group_object(course, listed) AS flags FROM (
        SELECT course, user, name, full_name, {missing} AS owed,
            iif({flagged}, NOT is_aside(course, user), {flagged}) AS listed
        FROM facts WHERE {chosen}
    ) GROUP BY {person}"""


def courses(campus: Campus) -> list[Row]:
    """Those that are running first, and then those with the most flagged."""
    totals = {row["course"]: row for row in campus.select(STANDINGS, _BY_COURSE)}
    flagged = {id: set(from_json(row.pop("users"))) for id, row in totals.items()}
    aside, contacted = _set_aside(campus), _contacted(campus, flagged)
    rows, unknown = [], dict.fromkeys(ACROSS["courses"].columns)
    for id, heading in campus.courses.items():
        row = unknown | totals.get(id, {"course": id}) | heading
        if row["flagged"] is not None:
            listed = flagged[id] - aside.get(id, set())
            row |= {"flagged": len(listed), "contacted": len(listed & contacted.get(id, set()))}
        rows.append(row)
    return sorted(rows, key=lambda row: (not row["running"], -(row["flagged"] or 0)))


def students(campus: Campus, search: str = "", start: int = 0, most: int = -1) -> list[Row]:
    """Some of those who fit the search. Courses that are over count only if all are.

    Each row also tells how many fit in `total`, and how many of them are flagged in `several` courses.
    """
    aside = _set_aside(campus)
    running = bool(campus.select(STANDINGS, "SELECT 1 FROM facts WHERE running LIMIT 1"))
    chosen = f"running = {running:d}" + " AND fits(coalesce(full_name, name) || ' ' || user)" * bool(search)
    query = _BY_STUDENT.format(
        missing=_MISSING, flagged=_FLAGGED, chosen=chosen, person=_SAME_PERSON[campus.from_files]
    )
    rows = campus.select(
        STANDINGS,
        f"SELECT *, count(*) OVER () AS total, sum(flagged > 1) OVER () AS several FROM ({query}) "
        f"ORDER BY flagged DESC, missing DESC, name COLLATE NOCASE, user LIMIT {most:d} OFFSET {start:d}",
        {"is_aside": lambda course, user: user in aside.get(course, ()), "fits": matcher(search)},
    )
    for row in rows:
        row["flags"] = from_json(row["flags"])
    return rows


def exported_rows(campus: Campus, table: Table) -> list[Row]:
    if table.name == "courses":
        rows = [
            row | {"as_of": datetime.fromtimestamp(row["as_of"], ZoneInfo(row["timezone"])).isoformat()}
            for row in courses(campus)
        ]
    else:
        rows = students(campus)
        for row in rows:
            row["flagged_in"] = [campus.courses[id]["name"] for id, flag in row.pop("flags").items() if flag]
    return [{name: row[name] for name in table.columns} for row in rows]


def _set_aside(campus: Campus) -> dict[str, set[str]]:
    """They are off the teacher's list, and so off these."""
    return {
        id: set(set_aside(entries, campus.courses[id]["as_of"]))
        for id, entries in campus.entries(ASIDE).items()
    }


def _contacted(campus: Campus, flagged: dict[str, set[str]]) -> dict[str, set[str]]:
    since = {id: campus.courses[id]["as_of"] - CONTACT_COUNTS_FOR for id in flagged}
    return {
        id: {
            user
            for user, made in contacts_made(entries).items()
            if moment_of(made[-1], campus.courses[id]["as_of"]) > since[id]
        }
        for id, entries in campus.entries(CONTACT, min(since.values(), default=0)).items()
    }
