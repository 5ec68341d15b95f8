"""The collaboration model and the reply network."""

import pandas as pd

from umplugin.analysis.frames import Changes, Frame, inputs_of


def collaboration_model(
    posts: pd.DataFrame, *, people: Frame = None, table: str = "collaboration", settings: Changes = None
) -> pd.DataFrame:
    """How each student collaborates in the forums (Anaya and Boticario).

    posts, people, settings: see `help(umplugin)`.
    table: "collaboration", "levels" or "teams".
    Returns: By default each student's twelve indicators, three metrics, grade and level.

    >>> found = collaboration_model(posts, people=people, table="teams")
    """
    return inputs_of(settings, posts=posts, people=people).table_of("collaboration", table)


def network_measures(
    posts: pd.DataFrame, *, people: Frame = None, table: str = "network", settings: Changes = None
) -> pd.DataFrame:
    """Who replied to whom.

    posts, people, settings: see `help(umplugin)`.
    table: "network", "replies" or "positions".
    Returns: By default a measure and its value in each row: density, reciprocity and others.

    >>> found = network_measures(posts, people=people)
    """
    return inputs_of(settings, posts=posts, people=people).table_of("network", table)
