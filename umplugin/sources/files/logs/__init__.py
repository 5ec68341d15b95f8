"""Moodle's Logs download, in any language and with any of its columns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.core.arrays import Ints
from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, housekeeping, phrase
from umplugin.sources.files.anonymity import anonymous_rows
from umplugin.sources.files.clocks import runs_backwards
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.labels import Mask, combinations, first_reason, from_numbers, where
from umplugin.sources.files.log_rows import ANONYMOUS, AUTOMATIC, GUEST, LOGGED_IN_AS, log_part
from umplugin.sources.files.logs.activities import from_descriptions, from_names
from umplugin.sources.files.logs.actors import find_actors, reversed_ids, without_dashes
from umplugin.sources.files.logs.columns import find_columns
from umplugin.sources.files.logs.descriptions import understand
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.shapes import split_numbers
from umplugin.sources.files.sheet import NO_TIME, Sheet, which_column


def read_logs(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    if not (found := find_columns(sheet, reading.settings.files.events.get("user", ""))):
        return []
    sheet, columns = found
    for needed, title in (
        ({"time"}, "Time"),
        ({"name", "description"}, "User full name or Description"),
        ({"context", "event", "description"}, "Event context, Event name or Description"),
    ):
        if needed.isdisjoint(columns) and "name" in needed:
            raise which_column(sheet.name, sheet.header, "user", f"{sheet.name} has no column {title}.")
        if needed.isdisjoint(columns):
            raise InputError(f"{sheet.name} has no column {title}. Give the column that holds it that title.")
    times = read_times(sheet.cells(columns["time"]), sheet.name, reading)
    good = sheet.readable({NO_TIME: (times.bad, columns["time"])}, reading.settings.files.bad_share)
    good &= ~times.late
    if not good.any():
        return [CoursePart(sheet.name)]
    part = _read_rows(sheet.only(good), columns, times.seconds[good], reading)
    part.clock_times = times.from_clock
    return [part]


def _read_rows(sheet: Sheet, columns: Mapping[str, int], times: Ints, reading: Reading) -> CoursePart:
    order = slice(None, None, -1 if runs_backwards(times) else 1)

    def text(role: str) -> pd.Categorical:
        return sheet.text(columns.get(role))[order]

    blank = pa.chunked_array([pa.repeat("", len(sheet))])
    shapes = split_numbers(sheet.cells(columns["description"]) if "description" in columns else blank)
    described, wording = [understand(wording) for wording in shapes.wordings], shapes.codes[order]

    def number(name: str) -> Ints:
        return shapes.numbers([getattr(description, name) for description in described])[order]

    names, affected = without_dashes(*(sheet.ids(columns.get(role))[order] for role in ("name", "affected")))
    ids = number("user")
    has_ids = bool((ids > 0).mean() > 0.3)
    if not has_ids and (names == "").all():
        raise InputError(f"{sheet.name} has neither names nor ids in its descriptions. Keep one of the two.")
    sure = np.array([description.sure for description in described])[wording]
    related = number("related")
    if (either_way := np.array([description.either_way for description in described])[wording]).any():
        swap = reversed_ids(names, affected, ids, related, sure & ~either_way, either_way)
        ids, related = np.where(swap, related, ids), np.where(swap, ids, related)
    actors = find_actors(names, affected, from_numbers(ids * has_ids), sure)
    if actors.clashes:
        raise InputError(
            f"{sheet.name} gives one id several names, such as {actors.clashes[0]}. Its rows "
            "may have been sorted one "
            "column at a time, or come from two sites. Without the column of names, the ids alone are used."
        )
    rows = pd.DataFrame(
        {
            "time": times[order],
            "user": actors.user,
            "related": from_numbers(related) if has_ids else affected,
            "object": number("object"),
        },
        copy=False,
    )
    if has_ids:
        found = from_descriptions(text("context"), text("event"), wording, described, number("module"))
    else:
        found = from_names(text("context"), text("component"), text("event"), rows, reading.settings.files)
    rows = rows.assign(event=found.event, item=found.item)
    reasons = {
        ANONYMOUS: anonymous_rows(rows, zip(found.items["item"], found.items["kind"], strict=True)),
        AUTOMATIC: _automatic(sheet, columns)[order],
        LOGGED_IN_AS: actors.logged_in_as,
        GUEST: actors.guest,
    }
    part = log_part(sheet.name, rows.assign(dropped=first_reason(len(sheet), reasons)), found.items, reading)
    if not has_ids and "event" not in columns:
        # Nothing tells a post or a hand-in from a visit.
        del part.frames["events"]["object"]
    part.has_ids = has_ids
    named = (affected != "") & (rows["related"] != "").to_numpy()
    known = dict(combinations(rows["related"][named], affected[named])[1]) | actors.names
    for user, person in part.people.items():
        person.name = known.get(user, "") if has_ids else user
    name_course(part, found.course_names, [id for id in pd.unique(number("course")).tolist() if id > 0])
    if not has_ids:
        warning = N_("%(file)s has no ids, so people or activities that share a name count as one.")
        part.notes.append(housekeeping(phrase(warning, file=sheet.name)))
    return part


def _automatic(sheet: Sheet, columns: Mapping[str, int]) -> Mask:
    if "origin" in columns and (origin := sheet.text(columns["origin"])).categories.any():
        return where(origin, lambda origin: origin.lower() in ("cli", "restore"))
    # Scripts have no address. Where most rows have none, someone has blanked them.
    no_address: Mask = sheet.text(columns.get("ip")) == ""
    return no_address & (no_address.mean() < 0.5)


def name_course(part: CoursePart, names: list[str], courses: list[int]) -> None:
    if max(len(courses), len(names)) > 1:
        raise InputError(
            f"{part.file} is the log of several courses ({'; '.join(names[:3])}). "
            "Download each course's own, from its Reports page."
        )
    if len(courses):
        part.course["id"] = str(courses[0])
    if names and names[0]:
        part.course["name"] = names[0]
