"""Bringing one course's mirror up to date.

The server counts and sums the course's rows by day, along an index. Only the days that differ are
fetched, so new, late, restored and removed rows are all found in the same way.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from umplugin.core.days import DAY
from umplugin.sources.moodle.checksum import Checksum, Totals
from umplugin.sources.moodle.log_fetch import fetch_log
from umplugin.sources.moodle.log_rows import mirrored, numbers
from umplugin.sources.moodle.mirror import Mirror
from umplugin.sources.moodle.queries import Queries


def current_log(queries: Queries, mirror: Mirror, course: int, census: Totals | None) -> pa.Table:
    """If the mirror matches the `census` that this run took, the server is not asked again."""
    database = queries.database
    held = mirror.read(course)
    checksum = Checksum(database.dialect)
    theirs = ours = checksum.by_day(held)
    if census != checksum.together(ours.values()):
        counted = queries.rows("log_days", course=course, checksum=checksum.sql)
        theirs = {int(day): (rows, int(total)) for day, rows, total in counted}
    if ours == theirs:
        stale = mirror.still_holds(course) or not mirror.path(course).exists()
        return mirror.write(course, held) if stale else held
    intact = {day for day in ours if ours[day] == theirs.get(day)}
    times = numbers(held, "time")
    parts = [held.filter(np.isin(times - times % DAY, list(intact)))]
    for first, beyond in _spans(theirs, intact, database.settings.piece_rows):
        parts.append(
            mirrored(fetch_log(queries, "log_by_time", [], course=course, first=first, beyond=beyond))
        )
    log = pa.concat_tables(parts)
    del held, times, parts
    log = log.take(np.lexsort((numbers(log, "id"), numbers(log, "time"))))
    return mirror.write(course, log)


def _spans(days: dict[int, Totals], intact: set[int], most: int) -> Iterator[tuple[int, int]]:
    """Stretches of time that cover the other days, with about `most` rows in each at most."""
    first = beyond = rows = 0
    for day, (count, _) in sorted(days.items()):
        if rows and (day in intact or rows + count > most):
            yield first, beyond
            rows = 0
        if day in intact:
            continue
        if count > most:
            step = max(1, DAY * most // count)
            yield from ((start, min(start + step, day + DAY)) for start in range(day, day + DAY, step))
        else:
            first, beyond, rows = first if rows else day, day + DAY, rows + count
    if rows:
        yield first, beyond
