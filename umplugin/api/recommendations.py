"""Preferences, expertise and recommendations on plain data frames.

`events` has the columns user, time, action and item; `people` has user and role; `ratings` has user, item
and rating (1 to 5). Too little data for a result raises `Unavailable`, with the reason.
"""

import numpy as np
import pandas as pd

from umplugin.analyses.recommendations.evaluation import evaluate
from umplugin.analyses.study import Study
from umplugin.api.frames import study_of, table_of
from umplugin.entries import Entry
from umplugin.errors import InputError
from umplugin.mining.fusion import Fusion
from umplugin.mining.neighbours import nearest, pearson, predict
from umplugin.settings import Settings
from umplugin.tables.recommendations import EXPERTISE, INDICATORS, PREFERENCES, RATING, RECOMMENDATIONS


def recommend(
    events: pd.DataFrame,
    people: pd.DataFrame | None = None,
    ratings: pd.DataFrame | None = None,
    *,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """The `recommendations` table. Students listed in `people` who have no events are newcomers."""
    return table_of(_study(events, people, ratings, settings), RECOMMENDATIONS, "preferences")


def evaluate_recommendations(
    events: pd.DataFrame, people: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> pd.DataFrame:
    """The hit rate of the ranking and of four baselines, a row for each."""
    return evaluate(_study(events, people, None, settings))


def infer_preferences(
    events: pd.DataFrame,
    people: pd.DataFrame | None = None,
    ratings: pd.DataFrame | None = None,
    *,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """The `preferences` table: a row for each student and each page that they opened."""
    table = table_of(_study(events, people, ratings, settings), PREFERENCES)
    return table.astype({"user": "str", "item": "str", "name": "str"})


def infer_expertise(
    events: pd.DataFrame,
    people: pd.DataFrame | None = None,
    ratings: pd.DataFrame | None = None,
    *,
    settings: Settings,
) -> pd.DataFrame:
    """The `expertise` table, for the topics and levels in `settings.preferences`."""
    return table_of(_study(events, people, ratings, settings), EXPERTISE).astype({"user": "str"})


def fuse_indicators(indicators: pd.DataFrame, *, settings: Settings | None = None) -> "pd.Series[float]":
    """Each row's preference, from any of the columns read_long, scrolled, saved and discussed.

    An empty cell or a missing column is unobserved.
    """
    cells = indicators.reindex(columns=list(INDICATORS)).astype(object)
    if indicators.columns.intersection(list(INDICATORS)).empty or not (cells.isin([0, 1]) | cells.isna()).all(
        axis=None
    ):
        raise InputError(
            f"Indicators are columns named {', '.join(INDICATORS)}. Fill them with 1, 0 or nothing."
        )
    used = (settings or Settings()).preferences
    fused = Fusion(used.prior, used.if_liked, used.if_not_liked).preference(
        cells.to_numpy(float, na_value=np.nan)
    )
    return pd.Series(fused, indicators.index, name="preference")


def predict_preferences(known: pd.DataFrame, *, neighbours: int = 20, min_common: int = 1) -> pd.DataFrame:
    """From rows of user, item and preference (0 to 1), the same columns for every pair that is missing."""
    preference = _numbers(known, "preference")
    if not preference.between(0, 1).all() or neighbours < 1:
        raise InputError("A preference is from 0 to 1, and neighbours at least 1. Check the values.")
    table = known.assign(preference=preference).pivot(index="user", columns="item", values="preference")
    matrix, everyone = table.to_numpy(float), np.arange(len(table))
    similar = nearest(
        pearson(matrix, everyone, min_common), len(table), everyone, min(neighbours, len(table))
    )
    user, item = np.nonzero(np.isnan(matrix))
    predicted = predict(matrix, similar)[user, item].astype(float)
    return pd.DataFrame({"user": table.index[user], "item": table.columns[item], "preference": predicted})


def _study(
    events: pd.DataFrame, people: pd.DataFrame | None, ratings: pd.DataFrame | None, settings: Settings | None
) -> Study:
    study = study_of(settings, events=events, people=people)
    course = study.course
    if ratings is not None:
        values = _numbers(ratings, "rating")
        if not values.between(1, 5).all():
            raise InputError("A rating is a number from 1 to 5. Correct the others, or drop their rows.")
        users, items = (_ids(ratings[column]) for column in ("user", "item"))
        if unknown := (set(users) - set(course.people["user"])) | (set(items) - set(course.items["item"])):
            raise InputError(f"The ratings name {min(unknown)}, which the events do not. Check the id.")
        study.entries = [Entry(course.id, RATING, *row) for row in zip(users, items, values, strict=True)]
    return study


def _ids(column: pd.Series) -> list[str]:
    return column.convert_dtypes().astype(str).str.strip().tolist()


def _numbers(frame: pd.DataFrame, column: str) -> "pd.Series[float]":
    if not {"user", "item", column} <= set(frame.columns):
        raise InputError(f"The frame of {column}s lacks a column. Give it user, item and {column}.")
    if frame.duplicated(["user", "item"]).any() or frame[["user", "item"]].isna().any(axis=None):
        raise InputError(
            f"Each {column} needs a user and an item, and no pair may repeat. Drop the other rows."
        )
    return pd.to_numeric(frame[column], errors="coerce").astype(float)
