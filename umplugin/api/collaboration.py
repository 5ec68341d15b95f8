"""Sessions, the collaboration model and the reply network."""

import pandas as pd

from umplugin.api.frames import study_of, table_of
from umplugin.settings import Settings
from umplugin.tables.collaboration import COLLABORATION, NETWORK
from umplugin.tables.sessions import STUDENTS


def student_totals(
    events: pd.DataFrame, people: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> pd.DataFrame:
    """Each student's events, sessions, active days and estimated minutes."""
    return table_of(study_of(settings, events=events, people=people), STUDENTS)


def collaboration_model(
    posts: pd.DataFrame, people: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> pd.DataFrame:
    """Each student's twelve indicators, metrics, grade and level."""
    return table_of(study_of(settings, posts=posts, people=people), COLLABORATION)


def network_measures(
    posts: pd.DataFrame, people: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> pd.DataFrame:
    """Density, reciprocity and the other measures of who replied to whom."""
    return table_of(study_of(settings, posts=posts, people=people), NETWORK)
