"""Sessions, the collaboration model and the reply network."""

import pandas as pd

from umplugin.api.frames import Changes, Frame, study_of


def student_totals(events: pd.DataFrame, *, people: Frame = None, settings: Changes = None) -> pd.DataFrame:
    """Each student's events, sessions, active days and estimated minutes."""
    return study_of(settings, events=events, people=people).table_of("sessions", "students")


def collaboration_model(
    posts: pd.DataFrame, *, people: Frame = None, table: str = "collaboration", settings: Changes = None
) -> pd.DataFrame:
    """Each student's twelve indicators, metrics, grade and level; or levels or teams."""
    return study_of(settings, posts=posts, people=people).table_of("collaboration", table, "roster")


def network_measures(
    posts: pd.DataFrame, *, people: Frame = None, table: str = "network", settings: Changes = None
) -> pd.DataFrame:
    """Density, reciprocity and the other measures of who replied to whom; or replies or positions."""
    return study_of(settings, posts=posts, people=people).table_of("network", table)
