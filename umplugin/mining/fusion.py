"""Bayesian fusion of yes-or-no indicators into one preference (Li and Chang)."""

from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Mask


@dataclass(frozen=True)
class Fusion:
    """P(H), and for each indicator P(yes | H) and P(yes | not H), all strictly between 0 and 1.

    Indicators come as a row for each case and a column for each indicator: 1, 0, or NaN for unobserved.
    """

    prior: float
    if_liked: tuple[float, ...]
    if_not_liked: tuple[float, ...]

    def preference(self, indicators: Floats) -> Floats:
        liked = self.prior * _likelihood(indicators, self.if_liked)
        not_liked = (1 - self.prior) * _likelihood(indicators, self.if_not_liked)
        return liked / (liked + not_liked)

    def fitted(self, indicators: Floats, liked: Mask, strength: float) -> "Fusion":
        """The observed shares, each after adding `strength` imaginary cases that follow this model.

        Those keep a probability off 0 and 1, and leave an indicator that nobody showed as it was.
        """

        def share(cases: Floats, default: tuple[float, ...]) -> tuple[float, ...]:
            yes, observed = np.nansum(cases, axis=0), np.isfinite(cases).sum(axis=0)
            return tuple(((yes + strength * np.array(default)) / (observed + strength)).tolist())

        (prior,) = share(liked[:, None].astype(np.float64), (self.prior,))
        return Fusion(
            prior, share(indicators[liked], self.if_liked), share(indicators[~liked], self.if_not_liked)
        )


def _likelihood(indicators: Floats, if_yes: tuple[float, ...]) -> Floats:
    chance = np.array(if_yes)
    return np.where(np.isnan(indicators), 1.0, np.where(indicators == 1, chance, 1 - chance)).prod(axis=1)
