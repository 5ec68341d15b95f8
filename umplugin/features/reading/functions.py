"""Preferences, expertise and recommendations. `ratings` has user, item and rating (1 to 5)."""

import numpy as np
import pandas as pd

from umplugin.analysis.frames import Changes, Frame, FrameInputs, frame_of, ids_of, inputs_of, settings_of
from umplugin.core.entries import Entry
from umplugin.core.errors import InputError
from umplugin.features.reading import INDICATORS, RATING
from umplugin.features.reading.recommendations.evaluation import evaluate
from umplugin.mining.fusion import Fusion
from umplugin.mining.neighbours import nearest, pearson, predict


def recommend(
    events: pd.DataFrame, *, people: Frame = None, ratings: Frame = None, settings: Changes = None
) -> pd.DataFrame:
    """What each student might open next. Those in `people` who have no events are newcomers.

    events, people, settings: see `help(umplugin)`.
    ratings: user, item and rating (1 to 5).
    Returns: user, rank, item, reason, name and url.

    >>> found = recommend(events, people=people)
    """
    inputs = _rated(inputs_of(settings, events=events, people=people), ratings)
    return inputs.table_of("recommendations", "recommendations")


def evaluate_recommendations(
    events: pd.DataFrame, *, people: Frame = None, settings: Changes = None
) -> pd.DataFrame:
    """How often students went on to open a suggested item.

    events, people, settings: see `help(umplugin)`.
    Returns: The hit rate of the ranking and of four baselines, a row for each.

    >>> found = evaluate_recommendations(events, people=people)
    """
    return evaluate(inputs_of(settings, events=events, people=people))


def infer_preferences(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    ratings: Frame = None,
    table: str = "preferences",
    settings: Changes = None,
) -> pd.DataFrame:
    """How much each student likes the pages that they opened (Li and Chang).

    events, people, settings: see `help(umplugin)`.
    ratings: user, item and rating (1 to 5).
    table: "preferences", "preference_model", or "expertise" by the setting preferences.topics.
    Returns: By default a row for each student and page, with a preference from 0 to 1.

    >>> found = infer_preferences(events, people=people)
    """
    return _rated(inputs_of(settings, events=events, people=people), ratings).table_of("preferences", table)


def fuse_indicators(indicators: pd.DataFrame, *, settings: Changes = None) -> pd.DataFrame:
    """Preferences by Bayes' rule.

    settings: see `help(umplugin)`.
    indicators: 1 or 0 in any of read_long, scrolled, saved and discussed. What is missing is unobserved.
    Returns: The frame, with each row's preference.

    >>> found = fuse_indicators(pd.DataFrame({"read_long": [1, 0], "scrolled": [1, None]}))
    """
    cells = indicators.reindex(columns=list(INDICATORS)).astype(object)
    if indicators.columns.intersection(list(INDICATORS)).empty or not (cells.isin([0, 1]) | cells.isna()).all(
        axis=None
    ):
        raise InputError(
            f"Indicators are columns named {', '.join(INDICATORS)}. Fill them with 1, 0 or nothing."
        )
    used = settings_of(settings).preferences
    fused = Fusion(used.prior, used.if_liked, used.if_not_liked).preference(
        cells.to_numpy(float, na_value=np.nan)
    )
    return indicators.assign(preference=fused)


def predict_preferences(known: pd.DataFrame, *, neighbours: int = 20, min_common: int = 1) -> pd.DataFrame:
    """Unknown preferences, from those of similar users.

    known: user, item and preference (0 to 1).
    neighbours, min_common: How many similar users count, and the fewest items that one must share.
    Returns: The same columns, for every pair that is missing.

    >>> found = predict_preferences(infer_preferences(events, people=people))
    """
    known = frame_of("known", known)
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


def _rated(inputs: FrameInputs, ratings: Frame) -> FrameInputs:
    if ratings is None:
        return inputs
    course, ratings = inputs.course, frame_of("ratings", ratings)
    values = _numbers(ratings, "rating")
    if not values.between(1, 5).all():
        raise InputError("A rating is a number from 1 to 5. Correct the others, or drop their rows.")
    users, items = ids_of(ratings["user"]), ids_of(ratings["item"])
    if unknown := (set(users) - set(course.people["user"])) | (set(items) - set(course.items["item"])):
        raise InputError(f"The ratings name {min(unknown)}, which the events do not. Check the id.")
    inputs.entries = [Entry(course.id, RATING, *row) for row in zip(users, items, values, strict=True)]
    return inputs


def _numbers(frame: pd.DataFrame, column: str) -> "pd.Series[float]":
    if not {"user", "item", column} <= set(frame.columns):
        raise InputError(f"The frame of {column}s lacks a column. Give it user, item and {column}.")
    if frame.duplicated(["user", "item"]).any() or frame[["user", "item"]].isna().any(axis=None):
        raise InputError(
            f"Each {column} needs a user and an item, and no pair may repeat. Drop the other rows."
        )
    return pd.to_numeric(frame[column], errors="coerce").astype(float)
