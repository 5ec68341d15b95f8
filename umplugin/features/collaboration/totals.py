"""Sums of the forum counts and of the replies."""

from collections.abc import Iterable

from umplugin.core.keys import natural
from umplugin.core.table import Reader, Row
from umplugin.features.collaboration import COUNTS, FORUM_COUNTS

MONDAY = "day - (day + 3) % 7"
SUMS = ", ".join(f"sum({count}) AS {count}" for count in COUNTS)


def weekly(reader: Reader) -> list[Row]:
    query = (
        f"SELECT user, date(({MONDAY}) * 86400, 'unixepoch') AS week, {SUMS} FROM facts GROUP BY user, week"
    )
    return sorted(reader.select(FORUM_COUNTS, query), key=lambda row: (natural(row["user"]), row["week"]))


def staff_share(ties: Iterable[tuple[str, str]], staff: set[str]) -> float:
    with_staff = [not staff.isdisjoint(tie) for tie in ties]
    return sum(with_staff) / (len(with_staff) or 1)
