"""Profiles: EM clusters of students by performance and activity, after Bouchet and others."""

from math import ceil

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features.differences import PROFILE_VARIABLES, PROFILES
from umplugin.features.differences.variables import Variable, variables_of
from umplugin.mining.cluster_count import ClusterSearch, Labels
from umplugin.mining.significance import anova
from umplugin.settings import Settings


def analyse(inputs: Inputs) -> Results:
    active = np.flatnonzero(np.bincount(inputs.events.student))
    return profile_students(inputs.course.students[active], variables_of(inputs, active), inputs.settings)


def profile_students(users: pd.Index, variables: list[Variable], settings: Settings) -> Results:
    """A variable counts if it varies and is known for half the students."""
    least = settings.profiles.min_students
    if len(users) < least:
        raise Unavailable("Profiles appear once %(least)s students have been active.", least=least)
    variables = [
        v for v in variables if np.isnan(v.values).mean() <= 0.5 and _varies(v.values) and _varies(v.scaled)
    ]
    if not variables:
        raise Unavailable("All students have done the same so far. This fills once they differ.")
    scaled = np.column_stack([variable.scaled for variable in variables])
    standard = (scaled - np.nanmean(scaled, axis=0)) / np.nanstd(scaled, axis=0)
    labels = _cluster(_filled(standard), settings)
    values = {variable.name: variable.values for variable in variables}
    return {
        PROFILES: pd.DataFrame({"user": users, "profile": labels + 1, **values}),
        PROFILE_VARIABLES: _what_sets_them_apart(variables, standard, labels),
    }


def _varies(values: Floats) -> bool:
    return bool(np.nanstd(values) > 1e-9 * np.nanmax(np.abs(values)))


def _filled(standard: Floats) -> Floats:
    """Unknown values are predicted from the complete variables: those who left are not average."""
    unknown = np.isnan(standard)
    complete = np.column_stack([np.ones(len(standard)), standard[:, ~unknown.any(axis=0)]])
    filled = standard.copy()
    for column in np.flatnonzero(unknown.any(axis=0)):
        gaps, known = unknown[:, column], standard[~unknown[:, column], column]
        slopes = np.linalg.lstsq(complete[~gaps], known, rcond=1e-3)[0]
        filled[gaps, column] = np.clip(complete[gaps] @ slopes, known.min(), known.max())
    return filled


def _cluster(rows: Floats, settings: Settings) -> Labels:
    """Numbered from the highest on the first variable, which is the grade where there is one."""
    chosen = settings.profiles
    search = ClusterSearch(
        seeds=chosen.seeds,
        folds=chosen.folds,
        starts=chosen.starts,
        max_clusters=chosen.max_profiles,
        min_size=max(chosen.min_size, ceil(chosen.min_share * len(rows))),
        min_separation=chosen.min_separation,
        variance_floor=chosen.variance_floor,
        sample=chosen.sample,
    )
    labels = search.run(rows, settings.seed).labels
    return np.argsort(-_means(rows, labels)[0], kind="stable").argsort()[labels]


def _means(rows: Floats, labels: Labels) -> Floats:
    """Columns by profiles, over the known values."""
    members = (labels[:, None] == np.arange(labels.max() + 1)).astype(float)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nan_to_num(rows).T @ members / (~np.isnan(rows).T @ members))


def _what_sets_them_apart(variables: list[Variable], standard: Floats, labels: Labels) -> pd.DataFrame:
    f, p, explained = anova(standard, labels)
    frame = pd.DataFrame(
        {
            "variable": [variable.name for variable in variables],
            "label": [variable.label for variable in variables],
            "unit": [variable.unit for variable in variables],
            "f": f,
            "p": p,
            "explained": explained,
            "means": _means(np.column_stack([variable.values for variable in variables]), labels).tolist(),
            "deviations": _means(standard, labels).tolist(),
        }
    )
    return frame.take(np.argsort(-explained.round(9), kind="stable")).reset_index(drop=True)
