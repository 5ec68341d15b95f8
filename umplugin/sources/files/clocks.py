"""Clock times, time zones, and finding the zone that a download was written in."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import DAY

# Every offset, and every change of offset, falls on a quarter of an hour.
QUARTER = 900
# Of the zones that fit equally well, these are named first.
_POPULOUS = (
    *("UTC", "Europe/London", "Europe/Paris", "Europe/Athens", "Europe/Moscow", "America/New_York"),
    *("America/Chicago", "America/Denver", "America/Los_Angeles", "America/Sao_Paulo", "America/Bogota"),
    *("Asia/Dubai", "Asia/Kolkata", "Asia/Jakarta", "Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney"),
)


def from_clock(clock: Ints, zone: str) -> Ints:
    """Seconds since the epoch. The rows' order tells apart the two passes of autumn's repeated hour."""
    if zone == "UTC":
        return clock
    codes, quarters = pd.factorize(clock // QUARTER, size_hint=1024)
    starts = pd.to_datetime(quarters * QUARTER, unit="s")
    first, second = (
        starts.tz_localize(zone, ambiguous=np.full(len(starts), summer), nonexistent=pd.Timedelta(hours=1))
        .as_unit("s")
        .asi8
        - quarters * QUARTER
        for summer in (True, False)
    )
    seconds: Ints = clock + np.minimum(first, second)[codes]
    repeated = np.flatnonzero((first != second)[codes])
    if runs_backwards(clock):
        repeated = repeated[::-1]
    for rows in np.split(repeated, np.flatnonzero(np.abs(np.diff(repeated)) > 1) + 1):
        steps = np.diff(clock[rows])
        if len(steps) and steps.min() < -60:
            later = rows[steps.argmin() + 1 :]
            seconds[later] = clock[later] + np.maximum(first, second)[codes[later]]
    return seconds


def is_ahead(times: Ints) -> Mask:
    """Which lie in the future; none where half or more do, as when dates were shifted to hide them."""
    ahead = times > datetime.now().timestamp() + DAY
    return ahead & (2 * ahead.sum() < len(ahead))


def runs_backwards(times: Ints) -> bool:
    return bool(np.count_nonzero(times[1:] < times[:-1]) > np.count_nonzero(times[1:] > times[:-1]))


def fitting_zone(read: Ints, true: Ints, zone: str) -> str:
    """The zone in which times that were read in `zone` come out as the true ones."""
    step = max(len(read) // 100, 1)
    read, true = read[::step], true[::step]
    offsets = _offsets(read, zone) + np.round((read - true) / QUARTER).astype(np.int64) * QUARTER

    def fit(candidate: str) -> float:
        return float(np.mean(_offsets(true, candidate) == offsets))

    if fit(zone) > 0.95:
        return zone
    return max([zone, *_POPULOUS, *sorted(name for name in available_timezones() if "/" in name)], key=fit)


def zone_of_midnights(times: list[int]) -> str:
    """A zone in which each of the times is midnight, or "" if there is none."""
    true = np.array(times)
    clock = (true + DAY // 2) // DAY * DAY
    zone = fitting_zone(clock, true, "UTC")
    return zone if (np.abs(true + _offsets(true, zone) - clock) <= 300).all() else ""


def _offsets(times: Ints, zone: str) -> Ints:
    clock = ZoneInfo(zone)
    offsets = (datetime.fromtimestamp(time, clock).utcoffset() for time in times.tolist())
    return np.array([offset.total_seconds() if offset else 0 for offset in offsets], np.int64)
