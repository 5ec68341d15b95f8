"""The local copy of the log: one Parquet file for each course, replaced whole.

It is only a cache, which is compared with the server before each use. An erased person's rows stay
as blanks, without user or activity, so that the counts still match and nothing is fetched again.
"""

import json
import os
import shutil
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from umplugin.core.erasures import FOR_EVER, Erasures
from umplugin.sources.moodle.log_rows import ERASED, MIRRORED, numbers

# Within the store.
MIRROR_FOLDER = "events"
_FIRST_SEEN = b"first_seen"
_SCRUBBING = threading.Lock()


@dataclass(frozen=True)
class Mirror:
    folder: Path
    erasures: Erasures = field(default_factory=Erasures)
    deleted_users: frozenset[int] = frozenset()

    def path(self, course: int | str) -> Path:
        return self.folder / f"{course}.parquet"

    def draft(self, name: int | str) -> Path:
        """A place for unfinished work, which `sweep` clears if this process dies."""
        return self.folder / f"{name}.{os.getpid()}.draft"

    def courses(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*.parquet")}

    def prepare(self) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def read(self, course: int | str) -> pa.Table:
        """In time order, ties by id. A missing or damaged file is empty, and so is fetched again."""
        try:
            with pq.ParquetFile(self.path(course), page_checksum_verification=True) as file:
                # A column at a time, so that decoding needs little room.
                columns = [
                    file.read([name], use_threads=False)[0].combine_chunks() for name in MIRRORED.names
                ]
            return pa.table(columns, schema=MIRRORED)
        except (OSError, ValueError, IndexError):
            return MIRRORED.empty_table()

    def write(self, course: int | str, log: pa.Table) -> pa.Table:
        """Store rows that are in order, without the erased. Returns them as `read` would."""
        first_seen = _first_seen(log)
        if limits := self._limits(course, first_seen):
            log = _blanked(log, limits)
            first_seen = _first_seen(log)
        self.prepare()
        draft = self.draft(course)
        try:
            pq.write_table(
                log.replace_schema_metadata({_FIRST_SEEN: json.dumps(first_seen)}),
                draft,
                use_dictionary=["event", "actor", "activity", "chapter"],
                column_encoding=dict.fromkeys(("id", "time"), "DELTA_BINARY_PACKED"),
                write_statistics=False,
                write_page_checksum=True,
            )
            draft.chmod(0o600)
            draft.replace(self.path(course))
        finally:
            draft.unlink(missing_ok=True)
        return log

    def still_holds(self, course: int | str) -> list[int]:
        """The erased and deleted users who are in a course's file, from its footer."""
        if not (self.erasures or self.deleted_users):
            return []
        try:
            first_seen = json.loads(pq.read_metadata(self.path(course)).metadata[_FIRST_SEEN])
        except (OSError, ValueError, KeyError, TypeError):
            # Nobody can tell whom a damaged file holds, and it would be fetched again in any case.
            self.path(course).unlink(missing_ok=True)
            return []
        return sorted(self._limits(course, {int(user): time for user, time in first_seen.items()}))

    def scrub(self) -> list[str]:
        """Blank the erased wherever they are. Returns the courses that held any."""
        self.sweep()
        with _SCRUBBING:
            changed = [course for course in sorted(self.courses()) if self.still_holds(course)]
            for course in changed:
                self.write(course, self.read(course))
        return changed

    def forget(self, courses: Iterable[str]) -> None:
        for course in self.courses().intersection(courses):
            self.path(course).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Remove the drafts of processes that were killed."""
        for draft in self.folder.glob("*.draft"):
            try:
                os.kill(int(draft.suffixes[-2][1:]), 0)
            except (ProcessLookupError, PermissionError):
                shutil.rmtree(draft, ignore_errors=True)
                draft.unlink(missing_ok=True)

    def _limits(self, course: int | str, first_seen: dict[int, int]) -> dict[int, int]:
        """For each user who has rows to lose, the time up to which they go."""
        cutoffs = self.erasures.cutoffs(str(course), map(str, first_seen))
        limits = {int(user): time for user, time in cutoffs.items() if first_seen[int(user)] <= time}
        return limits | dict.fromkeys(self.deleted_users.intersection(first_seen), FOR_EVER)


def _first_seen(log: pa.Table) -> dict[int, int]:
    firsts = log.group_by("actor", use_threads=False).aggregate([("time", "min")])
    pairs = zip(firsts["actor"].to_pylist(), firsts["time_min"].to_pylist(), strict=True)
    return {user: time for user, time in pairs if user > 0}


def _blanked(log: pa.Table, limits: dict[int, int]) -> pa.Table:
    actor = numbers(log, "actor")
    blank = np.isin(actor, list(limits))
    blank[blank] = numbers(log, "time")[blank] <= [limits[user] for user in actor[blank].tolist()]
    for name, value in (("actor", ERASED), ("activity", 0), ("chapter", 0)):
        column = np.where(blank, np.int32(value), numbers(log, name))
        log = log.set_column(MIRRORED.get_field_index(name), name, pa.array(column))
    return log
