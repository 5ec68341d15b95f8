"""Whether clusters differ in outcome, and which of them stand out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.habits.study import HABITS
from umplugin.mining.significance import rank_correlation, welch_anova

Standing = Literal["higher", "lower", ""]
# The chance that any study habit is linked by luck. A page's other panels have chances of their own.
HABIT_ALPHA = 0.02
FEWEST_OUTCOMES = 12


@dataclass(frozen=True)
class Contrast:
    """One cluster against all other students."""

    p: float = np.nan
    cohen_d: float = np.nan
    standing: Standing = ""


@dataclass(frozen=True)
class Link:
    """`p` compares all clusters at once; it is NaN where fewer than two have enough outcomes."""

    p: float
    clusters: tuple[Contrast, ...]


def link_outcome(labels: Ints, outcomes: Floats, alpha: float, min_known: int) -> Link:
    """A cluster is higher or lower only if both the overall test and its own are significant.

    Labels of -1 and outcomes of NaN are left out. With three clusters or more, each one's p is
    multiplied by their number (Bonferroni).
    """
    groups = [outcomes[(labels == cluster) & np.isfinite(outcomes)] for cluster in range(labels.max() + 1)]
    tested = {cluster: group for cluster, group in enumerate(groups) if len(group) >= min_known}
    contrasts = [Contrast()] * len(groups)
    if len(tested) < 2:
        return Link(np.nan, tuple(contrasts))
    overall = welch_anova(list(tested.values()))
    for cluster, inside in tested.items():
        outside = np.concatenate([group for other, group in enumerate(groups) if other != cluster])
        p = min(1.0, welch_anova([inside, outside]) * (len(tested) if len(tested) > 2 else 1))
        side: Standing = "higher" if inside.mean() > outside.mean() else "lower"
        contrasts[cluster] = Contrast(p, _cohen_d(inside, outside), side if max(p, overall) < alpha else "")
    return Link(overall, tuple(contrasts))


def habit_correlations(habits: Floats, outcomes: Floats) -> list[tuple[float, float]]:
    """Each habit's rank correlation with the outcome, and its one-sided p times the number tested."""
    known = np.isfinite(habits.T) & np.isfinite(outcomes)
    tests = [
        rank_correlation(column[rows], outcomes[rows]) if rows.sum() >= FEWEST_OUTCOMES else (np.nan, np.nan)
        for column, rows in zip(habits.T, known, strict=True)
    ]
    tested = sum(not np.isnan(p) for _, p in tests)
    return [(rho, float(np.minimum(p * tested, 1))) for rho, p in tests]


def linked_habits(habits: Floats, outcomes: Floats) -> tuple[str, ...]:
    """Those that go with better results, the most closely first."""
    tests = zip(habit_correlations(habits, outcomes), HABITS, strict=True)
    return tuple(habit for _, habit in sorted((-rho, habit) for (rho, p), habit in tests if p < HABIT_ALPHA))


def _cohen_d(inside: Floats, outside: Floats) -> float:
    squares = inside.var() * len(inside) + outside.var() * len(outside)
    spread = np.sqrt(squares / (len(inside) + len(outside) - 2))
    return float((inside.mean() - outside.mean()) / spread) if spread > 1e-12 else np.nan
