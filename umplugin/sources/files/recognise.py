"""Tells from a file's content what it is, and hands it to its reader."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, housekeeping, phrase
from umplugin.sources.files import formats
from umplugin.sources.files.access_log import is_access_log, read_access_log
from umplugin.sources.files.backup import read_backup
from umplugin.sources.files.backup.archive import check_zip, tar_members, zip_members
from umplugin.sources.files.completion import read_completion
from umplugin.sources.files.dumps import read_dump
from umplugin.sources.files.forum_export import read_forum_export
from umplugin.sources.files.labels import is_no_person
from umplugin.sources.files.logs import read_logs
from umplugin.sources.files.logs.legacy import read_legacy_report
from umplugin.sources.files.opening import SAMPLE_BYTES, Content, content_of, encoding_of, opened
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.plain import describe, lacking_column, read_plain
from umplugin.sources.files.rosters import read_name_list, read_roster
from umplugin.sources.files.sheet import Sheet, Unrecognised, which_column
from umplugin.sources.files.workbooks import check_extent, from_workbook
from umplugin.sources.files.xapi import are_statements, read_statements

# Each gives no parts for a sheet that is not its own. Those that go by content alone come last.
_READERS: dict[str, Callable[[Sheet, Reading], list[CoursePart]]] = {
    "a dump of Moodle's log table": read_dump,
    "a forum export": read_forum_export,
    "a completion report": read_completion,
    "a plain table": read_plain,
    "an old Moodle's log report": read_legacy_report,
    "a Logs download": read_logs,
    "a list of grades or participants": read_roster,
    "a list of the class": read_name_list,
}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_file(path: Path, name: str, reading: Reading) -> list[CoursePart]:
    with opened(path) as stream:
        sample = stream.read(SAMPLE_BYTES)
        stream.seek(0)
        if not sample[:512].strip(b"\xef\xbb\xbf \r\n"):
            raise Unrecognised(f"{name} is empty.")
        if sample[257:262] == b"ustar":
            return [read_backup(name, tar_members(path, stream, reading.settings.files), reading)]
        if sample.startswith(b"PK\x03\x04"):
            return _read_zip(path, name, stream, reading)
        content = content_of(path, stream, reading.settings.files)
        if sample.startswith(_OLD_EXCEL):
            return _read_sheets(name, from_workbook(name, content), reading)
        return _read_text(name, content, sample, reading)


def _read_zip(path: Path, name: str, stream: IO[bytes], reading: Reading) -> list[CoursePart]:
    archive = zipfile.ZipFile(stream)
    names = archive.namelist()
    check_zip(path, archive, reading.settings.files)
    if "moodle_backup.xml" in names:
        return [read_backup(name, zip_members(archive), reading)]
    if not any(inner == "content.xml" or inner.startswith("xl/") for inner in names):
        raise Unrecognised(f"{name} is an archive, but neither a spreadsheet nor a Moodle backup.")
    check_extent(name, archive)
    stream.seek(0)
    content = content_of(path, stream, reading.settings.files)
    return _read_sheets(name, from_workbook(name, content), reading)


def _read_text(name: str, content: Content, sample: bytes, reading: Reading) -> list[CoursePart]:
    encoding = encoding_of(sample, reading.settings.files)
    if encoding is None:
        raise Unrecognised(f"{name} is not text, a spreadsheet or a Moodle backup.")
    start = sample[:200_000].decode(encoding, "ignore").lstrip("\ufeff")
    try:
        if is_access_log(start):
            return [read_access_log(name, content, encoding, start, reading)]
        if start.lstrip().startswith("<"):
            raise Unrecognised(f"{name} is a web page or XML, which is what a download gives after a logout.")
        if re.match(r"\s*(\[\s*[\[{\]]|\{)", start):
            if are_statements(records := formats.json_records(name, content, encoding)):
                return read_statements(name, records, reading)
            sheet = formats.from_records(name, records)
        else:
            sheet = formats.from_csv(name, content, encoding, start)
    except UnicodeError:
        raise InputError(
            f"{name} is truncated, or is not all in the encoding {encoding}. "
            "Save it again as UTF-8, or name its encoding in files.encoding."
        ) from None
    if not encoding.startswith(("utf", "ascii")) and not reading.settings.files.encoding:
        text = N_("%(file)s was read as %(encoding)s. If names look wrong, set files.encoding.")
        sheet.notes.append(housekeeping(phrase(text, file=name, encoding=encoding)))
    return _read_sheets(name, [sheet], reading)


def _read_sheets(name: str, sheets: list[Sheet], reading: Reading) -> list[CoursePart]:
    parts = [part for sheet in sheets for part in _read_sheet(sheet.with_times_joined(), reading)]
    if not parts:
        header = _header(sheets[0]) if sheets else []
        unknown = Unrecognised(
            f"{name} is not a Moodle download, and its columns ({', '.join(header)[:150]}) are not those of "
            f"{', '.join(map(describe, ('events', 'posts', 'people', 'deadlines')))} or "
            f"{describe('grades')}. "
            "A setting such as files.events.user gives a column another name: see docs/files.md."
        )
        if sheets and any(is_no_person(column) for column in zip(*sheets[0].head, strict=True)):
            unknown.question = which_column(name, header, lacking_column(header, reading.settings.files), "")
        raise unknown
    return parts


def _header(sheet: Sheet) -> list[str]:
    return max(sheet.head[:5], key=lambda row: sum(map(bool, row)))


def _read_sheet(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    for kind, reader in _READERS.items():
        try:
            found = reader(sheet, reading)
            if found and is_no_person(people := found[0].people):
                cause = f"{sheet.name} would have people called {min(people)!r} and the like."
                raise which_column(sheet.name, _header(sheet), "user", cause)
        except InputError as error:
            error.args = (f"{error} It was taken for {kind}.",)
            raise
        if found:
            found[0].notes += sheet.notes
            return found
    return []
