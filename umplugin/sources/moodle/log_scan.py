"""The first copy of a large part of the log, read in id order and dealt out to the courses.

Fetching course by course would jump all over the table, which on a disk is many times slower.
"""

import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from umplugin.sources.moodle.log_fetch import fetch_log
from umplugin.sources.moodle.log_rows import MIRRORED, mirrored, numbers
from umplugin.sources.moodle.mirror import Mirror
from umplugin.sources.moodle.queries import Queries

_RECORD = np.dtype([(name, "i8" if name in ("id", "time") else "i4") for name in MIRRORED.names])


class Scan:
    """Rows wait on disk, in a file of plain records for each course, so memory stays flat."""

    def __init__(self, queries: Queries, mirror: Mirror, courses: Sequence[int]) -> None:
        self.queries, self.mirror, self.courses = queries, mirror, courses
        self.folder = mirror.draft("scan")
        self.event_codes: dict[str, int] = {}
        self.lock = threading.Lock()

    def copy(self, first: int, last: int, deadline: float | None) -> None:
        """What is not read by the deadline is left to each course's own update."""
        settings = self.queries.database.settings

        def copy_piece(start: int) -> None:
            if deadline is None or time.monotonic() < deadline:
                self._deal(start, start + settings.piece_rows)

        self.mirror.prepare()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(mode=0o700)
        try:
            with ThreadPoolExecutor(settings.connections) as pool:
                list(pool.map(copy_piece, range(first, last + 1, settings.piece_rows)))
                pa.default_memory_pool().release_unused()
                names = pa.array(list(self.event_codes), pa.string())
                list(pool.map(lambda course: self._file(course, names), self.courses))
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)
            pa.default_memory_pool().release_unused()

    def _deal(self, first: int, beyond: int) -> None:
        fetched = fetch_log(self.queries, "log_by_id", list(self.courses), first=first, beyond=beyond)
        log, course = mirrored(fetched), numbers(fetched, "course")
        order = np.argsort(course, kind="stable")
        records = np.empty(len(log), _RECORD)
        for name in set(MIRRORED.names) - {"event"}:
            records[name] = numbers(log, name)[order]
        event = log["event"].combine_chunks()
        courses, starts = np.unique(course[order], return_index=True)
        with self.lock:
            known = self.event_codes
            codes = np.array([known.setdefault(name, len(known)) for name in event.dictionary.to_pylist()])
            records["event"] = codes[event.indices.to_numpy()[order]]
            for id, rows in zip(courses, np.split(records, starts)[1:], strict=True):
                with (self.folder / str(id)).open("ab") as file:
                    file.write(rows.tobytes())

    def _file(self, course: int, names: pa.Array) -> None:
        path = self.folder / str(course)
        if path.exists():
            records = np.fromfile(path, _RECORD)
            order = np.lexsort((records["id"], records["time"]))
            columns = {name: pa.array(records[name][order]) for name in MIRRORED.names}
            del records, order
            columns["event"] = pa.DictionaryArray.from_arrays(columns["event"], names)
            self.mirror.write(course, pa.table(columns))
            path.unlink()
