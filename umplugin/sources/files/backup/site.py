"""A backup as a one-course Moodle database in memory, so that the database's rules apply to it too."""

from functools import cached_property

import sqlalchemy as sa

from umplugin.settings.moodle import MoodleSettings
from umplugin.sources.database.connection import Database
from umplugin.sources.files.backup.tables import COLUMNS, Tables
from umplugin.sources.moodle.facts import read_facts
from umplugin.sources.moodle.queries import Queries
from umplugin.sources.moodle.records import Records
from umplugin.sources.moodle.schema import ACTIVITY_COLUMNS, PROFILE_FIELDS

_TEXTS = "name value path fullname format lang sequence availability itemname rawname title calculation "
_TEXTS += PROFILE_FIELDS
_NULLABLE = "finalgrade sumgrades middlename alternatename firstnamephonetic lastnamephonetic"
_COURSE_CONTEXT = 1


class _InMemory(Database):
    @cached_property
    def engine(self) -> sa.Engine:
        return sa.create_engine("sqlite://", poolclass=sa.StaticPool)


def records_of(tables: Tables, as_of: int) -> Records:
    course = tables["course"][0]["id"]
    kinds = _add_site(tables, course)
    database = _InMemory(sa.make_url("sqlite://"), MoodleSettings())
    defaults = {"course": course, "courseid": course, "visibleoncoursepage": 1, "participation": 1}
    defaults |= dict.fromkeys(_TEXTS.split(), "") | dict.fromkeys(_NULLABLE.split())
    with database.engine.begin() as connection:
        for table, listed in (dict.fromkeys(kinds, ACTIVITY_COLUMNS) | COLUMNS).items():
            columns = ["id", *listed.split()]
            types = (f'"{column}" {"TEXT" if column in _TEXTS.split() else "NUMERIC"}' for column in columns)
            connection.exec_driver_sql(f'CREATE TABLE "mdl_{table}" ({", ".join(types)})')
            # In an override, a date that is left out stays as it was.
            absent = None if table.endswith("_overrides") else 0
            rows = [tuple(row.get(c, defaults.get(c, absent)) for c in columns) for row in tables[table]]
            if rows:
                marks = ", ".join("?" * len(columns))
                connection.exec_driver_sql(f'INSERT INTO "mdl_{table}" VALUES ({marks})', rows)
    queries = Queries(database, "mdl_")
    return Records(
        queries, read_facts(queries, {}), queries.rows("courses", every=True, courses=[])[0], as_of
    )


def _add_site(tables: Tables, course: int) -> list[str]:
    """Adds the rows that a backup implies but does not hold. Returns the kinds of activity."""
    instances = {row["cmid"]: row for row in tables["activity"]}
    modules = [
        row for row in tables["course_modules"] if row["id"] in instances and row["module"].isidentifier()
    ]
    kinds = sorted({row["module"] for row in modules})
    tables["modules"] = [{"id": id, "name": kind, "visible": 1} for id, kind in enumerate(kinds)]
    tables["context"] = [{"id": _COURSE_CONTEXT, "contextlevel": 50, "instanceid": course, "path": "/1"}]
    for row in modules:
        tables[row["module"]].append(instances[row["id"]])
        row |= {"instance": instances[row["id"]]["id"], "module": kinds.index(row["module"])}
        context = _COURSE_CONTEXT + row["id"]
        tables["context"].append(
            {"id": context, "contextlevel": 70, "instanceid": row["id"], "path": f"/1/{context}"}
        )
    tables["course_modules"] = modules
    for row in (
        *tables["role_assignments"],
        *tables["role_capabilities"],
        *tables["course_modules_completion"],
    ):
        row |= {"contextid": _COURSE_CONTEXT + row["cmid"], "coursemoduleid": row["cmid"]}
    tagging = {"component": "core", "itemtype": "course_modules"}
    tables["tag_instance"] = [{**row, **tagging, "tagid": row["id"]} for row in tables["tag"]]
    tables["tag"] = list({row["id"]: row for row in tables["tag"]}.values())
    students = [str(role["id"]) for role in tables["role"] if role.get("archetype") == "student"]
    tables["config"] = [{"name": "gradebookroles", "value": ",".join(students)}]
    for row in tables["course_completions"]:
        row["course"] = course
    tables["course"][0]["category"] = 1
    return kinds
