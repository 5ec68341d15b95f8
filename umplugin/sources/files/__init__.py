"""Reads downloads, backups, access logs and plain tables, which are recognised by their content."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from zoneinfo import available_timezones

from umplugin.core.course import Course
from umplugin.core.errors import InputError, Question
from umplugin.core.phrases import N_, Phrase, housekeeping, phrase
from umplugin.settings import Settings
from umplugin.sources.files.clocks import fitting_zone, zone_of_midnights
from umplugin.sources.files.combine import combine
from umplugin.sources.files.frames import course_from_frames
from umplugin.sources.files.identities import some
from umplugin.sources.files.opening import find_files, short_names
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.recognise import read_file
from umplugin.sources.files.sheet import Unrecognised
from umplugin.sources.files.threads import posts_in_both

_ROTATED = re.compile(r"[._]log\b", re.IGNORECASE)
_EMPTY_GZIP = 20

__all__ = ["course_from_frames", "read_courses"]


def read_courses(
    paths: Sequence[Path], settings: Settings, *, course: str | None = None, as_of: int | None = None
) -> list[Course]:
    """Files given together make one course; only a log table or xAPI statements can hold several."""
    groups, reading, timezone, notes = read_parts(paths, settings, course, as_of)
    return [combine(group, reading, timezone, notes) for group in groups]


def read_parts(
    paths: Sequence[Path], settings: Settings, course: str | None, as_of: int | None
) -> tuple[list[list[CoursePart]], Reading, str, list[Phrase]]:
    """Each course's parts, and the rest of what `combine` takes."""
    if settings.files.timezone and settings.files.timezone not in available_timezones():
        raise InputError("files.timezone is not a time zone. Use a name such as America/New_York.")
    folder = paths[0].resolve().name if len(paths) == 1 and paths[0].is_dir() else ""
    reading = Reading(settings, settings.files.timezone or settings.timezone or "UTC", course, as_of, folder)
    files: dict[Path, list[CoursePart]] = {}
    passed_over: dict[str, Unrecognised] = {}
    names = short_names(found := find_files(paths))
    for path, named in found.items():
        try:
            files[path] = read_file(path, names[path], reading)
        except Unrecognised as reason:
            # Rotation leaves empty access logs.
            if named and not (_ROTATED.search(path.name) and path.stat().st_size <= _EMPTY_GZIP):
                raise _refusal(
                    f"{reason} Check that it is the right file, or leave it out.", reason
                ) from None
            passed_over[names[path]] = reason
    if not files:
        why = max(
            passed_over.values(), key=lambda reason: len(str(reason)), default=Unrecognised("It is empty.")
        )
        raise _refusal(f"No file in {', '.join(map(str, paths))} can be read. {why}", why)
    text = N_("Passed over, as of no kind that is read: %(files)s.")
    notes = [housekeeping(phrase(text, files=some(passed_over)))] if passed_over else []
    timezone = _set_clocks(files, reading, notes)
    parts = [part for read in files.values() for part in read]
    groups = _by_course(parts, course)
    for group in groups:
        _check_names(group)
    return groups, reading, timezone, notes


def _refusal(message: str, reason: Unrecognised) -> InputError:
    asked = reason.question
    return Question(message, asked.asked, asked.setting, asked.choices) if asked else InputError(message)


def _set_clocks(files: dict[Path, list[CoursePart]], reading: Reading, notes: list[Phrase]) -> str:
    """Reads a download again if its replies' true times show another zone. Returns the course's zone."""
    parts = [part for found in files.values() for part in found]
    exports = [part for part in parts if "posts" in part.frames and not part.clock_times]
    clocked = {path: found[0] for path, found in files.items() if found[0].clock_times}
    zones = {}
    for path, part in clocked.items():
        if exports and len(both := posts_in_both(part, exports)):
            zones[path] = fitting_zone(both["read"].to_numpy(), both["time"].to_numpy(), reading.zone)
    given = reading.settings.timezone or reading.settings.files.timezone
    timezone = given or next(iter(zones.values()), "") or _unstated_zone(parts, notes)
    for path, part in clocked.items():
        if (zone := zones.get(path, reading.zone if given else timezone)) != reading.zone:
            files[path] = read_file(path, part.file, replace(reading, zone=zone))
            text = N_("%(file)s was read in the time zone %(zone)s, which fits the times of the forum posts.")
            notes.append(housekeeping(phrase(text, file=part.file, zone=zone)))
    return timezone


def _unstated_zone(parts: list[CoursePart], notes: list[Phrase]) -> str:
    """A backup does not name its zone, but Moodle's form starts and ends a course at midnight."""
    dates = [date for part in parts for name in ("start", "end") if (date := part.course.get(name))]
    zone = (dates and zone_of_midnights(dates)) or "UTC"
    notes.append(
        housekeeping(
            phrase("Times are taken as %(zone)s. Add --timezone if the course keeps another time.", zone=zone)
        )
    )
    return zone


def _by_course(parts: list[CoursePart], wanted: str | None) -> list[list[CoursePart]]:
    courses: dict[str, list[CoursePart]] = {}
    for part in parts:
        courses.setdefault(part.course.get("id", ""), []).append(part)
    common = courses.pop("", [])
    if wanted and courses:
        if wanted not in courses:
            raise InputError(
                f"The files hold course {', '.join(courses)[:200]}, not {wanted}. Check --course."
            )
        return [courses[wanted] + common]
    if len(courses) <= 1:
        return [parts]
    if common or any(part.clock_times or part.is_roster for part in parts):
        listed = ", ".join(f"{id} ({group[0].file})" for id, group in list(courses.items())[:10])
        raise InputError(f"The files hold several courses: {listed}. Run each alone, or add --course ID.")
    return list(courses.values())


def _check_names(parts: list[CoursePart]) -> None:
    """A log without ids shows its course only by name, before which a site may put the short name."""
    named = [part for part in parts if "name" in part.course]
    for one, other in combinations(named, 2):
        short, long = sorted((one.course["name"], other.course["name"]), key=len)
        if not long.endswith(f" {short}") and long != short and not (one.has_ids and other.has_ids):
            listed = ", ".join(f"{part.course['name']} ({part.file})" for part in (one, other))
            raise InputError(f"The files hold several courses: {listed}. Run each alone.")
