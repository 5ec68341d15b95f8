"""Who may need the teacher now. It reads only the clock and what the analysis `signs` stored."""

from math import inf

import pandas as pd

from umplugin.analysis.inputs import StoredInputs
from umplugin.core.days import date_of, day_of, midnight
from umplugin.core.phrases import Phrase, Unavailable, counted, dated, phrase
from umplugin.core.table import Results, Row
from umplugin.features.attention import ATTENTION, CLASS_PACE, SIGNS


def analyse(stored: StoredInputs) -> Results:
    """A lower cluster comes from grades, so it stands apart from the reasons and moves nobody."""
    if not (records := stored.rows(SIGNS)):
        raise Unavailable("This needs the course's log, and fills once students have visited.")
    today = _working_today(stored)
    explained = [(row, _reasons(row, stored, today)) for row in records]
    explained.sort(key=lambda pair: _urgency(*pair))
    lower = phrase("habits linked to lower results")
    rows = [
        (row["user"], rank, reasons or "", row["name"], bool(reasons), lower if row["lower_cluster"] else "")
        for rank, (row, reasons) in enumerate(explained, 1)
    ]
    return {ATTENTION: pd.DataFrame(rows, columns=ATTENTION.columns)}


def _urgency(row: Row, reasons: list[Phrase]) -> tuple[bool, bool, float]:
    """The absent first, then others with reasons; each reason halves the engagement that orders them."""
    return not (row["never_came"] or row["quiet"]), not reasons, row["engagement"] / 2 ** len(reasons)


def _working_today(stored: StoredInputs) -> int | None:
    """Today, unless the whole class has been away for a while: those days must not be counted."""
    today = day_of(stored.as_of, stored.timezone)
    away = today - stored.rows(CLASS_PACE)[0]["last_busy_day"]
    return today if away <= stored.settings.attention.quiet_days else None


def _reasons(row: Row, stored: StoredInputs, today: int | None) -> list[Phrase]:
    reasons = [phrase("has never opened the course")] if row["never_came"] else []
    if row["quiet"] and not row["last_seen"]:
        begins = dated(stored.rows(CLASS_PACE)[0]["first_day"])
        reasons.append(phrase("no visit since at least %(date)s, when the log begins", date=begins))
    elif row["quiet"]:
        last = day_of(row["last_seen"], stored.timezone)
        if today is None:
            reasons.append(phrase("no visit since %(date)s", date=dated(last)))
        else:
            reasons.append(counted("no visit for %(num)s day", "no visit for %(num)s days", today - last))
        if pd.notna(gap := row["usual_gap"]):
            reasons[-1] = counted(
                "%(absence)s, after coming about every day",
                "%(absence)s, after coming about every %(num)s days",
                round(gap),
                absence=reasons[-1],
            )
    if missed := [work for work in row["unsubmitted"] if work["due"] < stored.as_of]:
        latest = max(missed, key=lambda work: work["due"])["name"]
        reasons.append(
            counted(
                "missed the deadline of “%(name)s”",
                "missed %(num)s deadlines, the latest for “%(name)s”",
                len(missed),
                name=latest,
            )
        )
    reasons += row["signs"]
    # Many who do well never post, so silence only adds to another reason.
    return [*reasons, row["silence"]] if reasons and row["silence"] else reasons


def unchanged_until(stored: StoredInputs) -> float:
    """The list stays as it is before this time: the next deadline, or the next day of an absence."""
    records = stored.rows(SIGNS)
    changes = [
        work["due"] + 1 for row in records for work in row["unsubmitted"] if work["due"] >= stored.as_of
    ]
    if any(row["quiet"] for row in records) and (today := _working_today(stored)):
        tomorrow = date_of(today + 1)
        changes.append(midnight(tomorrow, stored.timezone))
    return min(changes, default=inf)
