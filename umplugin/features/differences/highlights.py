"""The few differences that a page shows: firm, sizeable, and each about something else."""

from collections import Counter
from itertools import pairwise

import numpy as np

from umplugin.features.differences.coding import Step
from umplugin.features.differences.settings import DifferenceSettings
from umplugin.mining.differential import Differences
from umplugin.mining.occurrences import Pattern


def highlights(
    found: Differences, steps: list[Step], max_q: float, settings: DifferenceSettings, left_out: set[int]
) -> list[int]:
    """Rows of `found`, the clearest first, that have none of the steps `left_out`."""
    left, right = found.columns["per_100_left"], found.columns["per_100_right"]
    gap, evenness = left - right, np.minimum(left, right) / np.maximum(left, right)
    firm = np.flatnonzero((found.columns["q_worst"] < max_q) & (evenness * settings.shown_ratio <= 1))
    firm = firm[np.argsort(-found.columns["strength"][firm].round(9), kind="stable")]
    rows = {found.patterns[row]: row for row in firm.tolist() if left_out.isdisjoint(found.patterns[row])}
    candidates = []
    spoken_for: dict[int, int] = {}
    for pattern, row in rows.items():
        parts = [rows[part] for part in _parts(pattern) if part in rows and gap[rows[part]] * gap[row] > 0]
        # Further steps are padding unless they set the sides further apart.
        padded = evenness[row] > 0 and any(evenness[row] * settings.shown_ratio > evenness[p] for p in parts)
        if padded or _stutters([steps[item] for item in pattern]):
            continue
        candidates.append(row)
        for part in parts:
            if gap[row] / gap[part] >= settings.shown_accounts_for:
                spoken_for.setdefault(part, row)
    shown: dict[int, list[str]] = {}
    for row in candidates:
        while row in spoken_for:
            row = spoken_for[row]
        codes = [steps[item].code for item in found.patterns[row]]
        same_side = [other for earlier, other in shown.items() if gap[earlier] * gap[row] > 0]
        if len(shown) < settings.shown and _is_new(codes, same_side, settings.shown_per_action):
            shown[row] = codes
    return list(shown)


def _parts(pattern: Pattern) -> set[Pattern]:
    """Every shorter unbroken stretch."""
    size = len(pattern)
    return {
        pattern[start : start + length] for length in range(1, size) for start in range(size - length + 1)
    }


def _stutters(pattern: list[Step]) -> bool:
    """Whether a step only repeats the one before it, to the end of the visit or not."""
    return any(
        step == following or (step.code == following.code and "last" in following.qualifiers)
        for step, following in pairwise(pattern)
    )


def _is_new(codes: list[str], shown: list[list[str]], per_action: int) -> bool:
    """Whether a pattern brings an action of its own, and no pair of steps that is already shown."""
    appearances = Counter(code for other in shown for code in set(other))
    covered = any(set(codes) <= set(other) or set(pairwise(codes)) & set(pairwise(other)) for other in shown)
    return not covered and all(appearances[code] < per_action for code in codes)
