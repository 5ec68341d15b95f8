"""Whether clusters differ in outcome, and which of them stand out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.significance import welch_anova

Standing = Literal["higher", "lower", ""]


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


def _cohen_d(inside: Floats, outside: Floats) -> float:
    squares = inside.var() * len(inside) + outside.var() * len(outside)
    spread = np.sqrt(squares / (len(inside) + len(outside) - 2))
    return float((inside.mean() - outside.mean()) / spread) if spread > 1e-12 else np.nan
