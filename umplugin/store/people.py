"""Finds and removes people in the stored results, without analysing anything again."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import replace

from pydantic_core import from_json

from umplugin.core.catalogue import catalogue
from umplugin.core.roster import NOTES, PEOPLE
from umplugin.store.encoding import dump
from umplugin.store.results import ResultStore


def people_in(results: ResultStore, course: str) -> list[str]:
    query = "SELECT user FROM result_rows WHERE course = ? AND name = ?"
    return [user for (user,) in results.connection.execute(query, [course, PEOPLE.name])]


def courses_with(results: ResultStore, user: str) -> list[str]:
    # CROSS JOIN fixes the order, so that this is one look-up for each course.
    query = "SELECT id FROM courses CROSS JOIN result_rows ON course = id AND name = ? AND user = ?"
    return [course for (course,) in results.connection.execute(query, [PEOPLE.name, user])]


def remove_people(results: ResultStore, course: str, users: Collection[str]) -> None:
    """Drop every row that names one of them. Figures of the whole class stay until the next run."""
    with results.transaction() as connection:
        info = results.info(course)
        if not (info and users):
            return
        for name in results.row_tables():
            query = f"DELETE FROM {name} WHERE course = ? AND user IN (SELECT value FROM json_each(?))"
            connection.execute(query, [course, json.dumps(list(users))])
        # Notes are free text and may name anyone.
        connection.execute("DELETE FROM result_rows WHERE course = ? AND name = ?", [course, NOTES.name])
        for table in catalogue().values():
            if table.people[1:] and table.name in info.columns:
                others = [info.columns[table.name].index(column) for column in table.people[1:]]
                _remove_mentions(connection, course, table.name, others, set(users))
        results.invalidate(course)
        results.set_info(replace(info, redacted=True))


def _remove_mentions(
    connection: sqlite3.Connection, course: str, table: str, columns: list[int], users: set[str]
) -> None:
    query = "SELECT rowid, rows FROM result_rows WHERE course = ? AND name = ?"
    for rowid, stored in connection.execute(query, [course, table]).fetchall():
        rows = from_json(stored)
        kept = [row for row in rows if users.isdisjoint(row[column] for column in columns)]
        if len(kept) < len(rows):
            connection.execute("UPDATE result_rows SET rows = ? WHERE rowid = ?", [dump(kept), rowid])
