"""Sessions."""

import pandas as pd

from umplugin.analysis.frames import Changes, Frame, inputs_of


def student_totals(events: pd.DataFrame, *, people: Frame = None, settings: Changes = None) -> pd.DataFrame:
    """How much each student has done.

    events, people, settings: see `help(umplugin)`.
    Returns: user, name, events, sessions, active_days, minutes (an estimate) and last_seen.

    >>> found = student_totals(events, people=people)
    """
    return inputs_of(settings, events=events, people=people).table_of("sessions", "students")
