"""Bayesian fusion of yes-or-no indicators into one preference (Li and Chang)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Fusion:
    """P(H), and for each indicator P(yes | H) and P(yes | not H), all strictly between 0 and 1.

    Indicators come as a row for each case and a column for each indicator: 1, 0, or NaN for unobserved.
    """

    prior: float
    if_liked: tuple[float, ...]
    if_not_liked: tuple[float, ...]

    def preference(self, indicators: NDArray[np.float64]) -> NDArray[np.float64]:
        liked = self.prior * _likelihood(indicators, self.if_liked)
        not_liked = (1 - self.prior) * _likelihood(indicators, self.if_not_liked)
        return liked / (liked + not_liked)

    def fitted(self, indicators: NDArray[np.float64], liked: NDArray[np.bool_], strength: float) -> "Fusion":
        """The observed shares, each after adding `strength` imaginary cases that follow this model.

        Those keep a probability off 0 and 1, and leave an indicator that nobody showed as it was.
        """

        def share(cases: NDArray[np.float64], default: tuple[float, ...]) -> tuple[float, ...]:
            yes, observed = np.nansum(cases, axis=0), np.isfinite(cases).sum(axis=0)
            return tuple(((yes + strength * np.array(default)) / (observed + strength)).tolist())

        (prior,) = share(liked[:, None].astype(np.float64), (self.prior,))
        return Fusion(
            prior, share(indicators[liked], self.if_liked), share(indicators[~liked], self.if_not_liked)
        )


def _likelihood(indicators: NDArray[np.float64], if_yes: tuple[float, ...]) -> NDArray[np.float64]:
    chance = np.array(if_yes)
    return np.where(np.isnan(indicators), 1.0, np.where(indicators == 1, chance, 1 - chance)).prod(axis=1)
