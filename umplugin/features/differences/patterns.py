"""Differential sequence mining: which sequences of actions one set of students uses more than another."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results, Row
from umplugin.features.differences import COMPARISONS, DIFFERENCES
from umplugin.features.differences.coding import Step, coded_traces
from umplugin.features.differences.comparisons import Comparison, Side, by_grade, by_group, by_profile
from umplugin.features.differences.highlights import highlights
from umplugin.features.habits import ASSESSED
from umplugin.mining.differential import Differences, Group, compare, mine_group


def analyse(inputs: Inputs) -> Results:
    return compare_all(inputs, [*by_grade(inputs), *by_profile(inputs), *by_group(inputs)])


def compare_all(inputs: Inputs, wanted: Iterable[Comparison]) -> Results:
    settings = inputs.settings.differences
    traces, steps = coded_traces(inputs)
    active = np.bincount(traces.owners, minlength=len(inputs.course.students)) > 0
    comparisons = [
        comparison
        for comparison in wanted
        if min(active[side.members].sum() for side in (comparison.left, comparison.right))
        >= settings.min_students
    ]
    if not comparisons:
        raise Unavailable(
            "This fills once there are grades, profiles or groups with %(least)s active students each.",
            least=settings.min_students,
        )
    mined: dict[bytes, Group] = {}

    def group(side: Side) -> Group:
        if (key := side.members.tobytes()) not in mined:
            limits = settings.min_support, settings.max_gap, settings.max_length, settings.budget
            mined[key] = mine_group(traces.of(side.members), int(side.members.sum()), *limits)
        return mined[key]

    kinds = Counter(comparison.kind for comparison in comparisons if comparison.on_page)
    names = [step.name for step in steps]
    assessed = {item for item, step in enumerate(steps) if ASSESSED.search(step.code)}
    parts, summaries = [], []
    for comparison in comparisons:
        left, right = group(comparison.left), group(comparison.right)
        found = compare(left, right, settings.max_p, settings.full_weight_actions)
        # Each comparison is another chance of a fluke, so those of one kind share the allowance.
        max_q = settings.shown_q / kinds[comparison.kind] if comparison.on_page else 0
        shown = highlights(found, steps, max_q, settings, assessed if comparison.kind == "grades" else set())
        parts.append(
            {
                "comparison": np.full(len(found.patterns), comparison.name),
                "pattern": np.array(
                    [" → ".join(names[item] for item in p) for p in found.patterns], dtype=str
                ),
                "shown": np.isin(np.arange(len(found.patterns)), shown),
                **found.columns,
            }
        )
        rows = [_highlight(found, row, steps) for row in shown]
        summaries.append(_summary(comparison, left, right) | {"tested": found.tested, "highlights": rows})
    columns = {name: np.concatenate([part[name] for part in parts]) for name in DIFFERENCES.columns}
    return {DIFFERENCES: pd.DataFrame(columns), COMPARISONS: pd.DataFrame(summaries)}


def _summary(comparison: Comparison, left: Group, right: Group) -> Row:
    return {
        "comparison": comparison.name,
        "kind": comparison.kind,
        "groups": [comparison.left.group, comparison.right.group],
        "left": comparison.left.label,
        "right": comparison.right.label,
        "students_left": left.members,
        "students_right": right.members,
        "actions_left": len(left.traces.items) / left.members,
        "actions_right": len(right.traces.items) / right.members,
        "min_s_support": max(left.min_support, right.min_support),
    }


def _highlight(found: Differences, row: int, steps: list[Step]) -> dict[str, Any]:
    figures = {name: found.columns[name][row].item() for name in DIFFERENCES.columns if name in found.columns}
    return {"steps": [steps[item].words for item in found.patterns[row]], **figures}
