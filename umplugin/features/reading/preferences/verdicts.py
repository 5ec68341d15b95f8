"""From counts to indicators, and from indicators to a preference."""

import numpy as np
import pandas as pd

from umplugin.core.arrays import Mask
from umplugin.features.reading import INDICATORS
from umplugin.features.reading.settings import PreferenceSettings
from umplugin.mining.fusion import Fusion

NEUTRAL_RATING = 3


def is_informed(preferences: pd.DataFrame) -> Mask:
    """Whether a row's preference rests on anything but the prior."""
    return np.isfinite(preferences[[*INDICATORS, "rating"]].to_numpy()).any(axis=1)


def fuse(
    readings: pd.DataFrame, settings: PreferenceSettings, min_class: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The readings with their indicators and preference, and the model that gave them.

    A student's own rating outranks what was inferred about that page.
    """
    counts = readings[list(INDICATORS.values())].to_numpy(np.float64)
    rating, student = readings["rating"].to_numpy(), readings["student"].to_numpy()
    timed = readings["fully_timed"].to_numpy()
    rated = np.isfinite(rating)
    model = Fusion(settings.prior, settings.if_liked, settings.if_not_liked)
    thresholds = np.array([settings.seconds, settings.scrolls, 0, settings.mentions], np.float64)

    def shareable(rows: Mask) -> bool:
        return len(np.unique(student[rows])) >= min_class

    fitted = bool(rated.sum() >= settings.min_ratings) and shareable(rated)
    for column, name in enumerate(INDICATORS.values() if fitted else ()):
        neutral = (rating == NEUTRAL_RATING) & np.isfinite(counts[:, column]) & (timed | (name != "seconds"))
        if name != "saves" and shareable(neutral):
            thresholds[column] = counts[neutral, column].mean()

    indicators = np.where(np.isnan(counts), np.nan, counts > thresholds)
    # Time that went unmeasured may have passed the threshold.
    indicators[~timed & (indicators[:, 0] == 0), 0] = np.nan
    if fitted:
        seen = rated[:, None] & np.isfinite(indicators)
        usable = np.where([shareable(column) for column in seen.T], indicators[rated], np.nan)
        model = model.fitted(usable, rating[rated] > NEUTRAL_RATING, settings.default_strength)

    fused = readings.assign(
        **dict(zip(INDICATORS, indicators.T, strict=True)),
        preference=np.where(rated, (rating - 1) / 4, model.preference(indicators)).round(4),
    )
    parameters = {"indicator": list(INDICATORS), "threshold": thresholds, **vars(model), "fitted": fitted}
    return fused, pd.DataFrame(parameters)


def reception(fused: pd.DataFrame, settings: PreferenceSettings) -> pd.DataFrame:
    """Liking needs a rating or the browser's signals, and skimming a rating or a time."""
    preference, rated = fused["preference"], fused["rating"].notna()
    liked = (preference >= settings.liked_from).astype(float).where(rated | fused["scrolls"].notna())
    skimmed = (preference <= settings.skimmed_to).astype(float).where(rated | fused["read_long"].notna())
    return fused[["user", "item"]].assign(liked=liked, skimmed=skimmed)[liked.notna() | skimmed.notna()]
