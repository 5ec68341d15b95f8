"""Profiles and differential mining: speed against a peer, growth with the log, and findings by chance."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np
from prefixspan import PrefixSpan
from scipy import stats

from benchmarks.harness import SHARED, best_seconds, print_table
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.demo.courses import simulated_course
from umplugin.features.differences import DIFFERENCES, profiles
from umplugin.features.differences import patterns as differences
from umplugin.features.differences.coding import coded_traces
from umplugin.features.differences.comparisons import by_grade
from umplugin.mining.differential import compare, mine_group
from umplugin.mining.traces import Traces
from umplugin.settings import Settings
from umplugin.sources.files import read_courses

DEFAULTS = Settings().differences
END = -1


def ours(sides: list[Traces]) -> dict[tuple[int, ...], np.ndarray]:
    limits = DEFAULTS.min_support, DEFAULTS.max_gap, DEFAULTS.max_length, DEFAULTS.budget
    found = compare(
        *(mine_group(side, side.owner_count, *limits) for side in sides),
        DEFAULTS.max_p,
        DEFAULTS.full_weight_actions,
    )
    return dict(
        zip(found.patterns, np.column_stack([found.columns["q"], found.columns["q_per_100"]]), strict=True)
    )


def as_lists(side: Traces) -> list[list[int]]:
    """One list a student, with END after each session, since prefixspan knows no owners."""
    students: dict[int, list[int]] = {}
    for owner, (start, stop) in zip(side.owners.tolist(), pairwise(side.offsets.tolist()), strict=True):
        students.setdefault(owner, []).extend([*side.items[start:stop].tolist(), END])
    return list(students.values())


def peer(sides: list[list[list[int]]]) -> dict[tuple[int, ...], np.ndarray]:
    """prefixspan has no gap limit, so it mines each student's stretches as single items.

    That is far quicker for it than mining with gaps and filtering, and the stretches give the counts too.
    """
    counted = [[_stretches(student) for student in side] for side in sides]
    frequent = set()
    for side in counted:
        miner = PrefixSpan([list(student) for student in side])
        miner.maxlen = 1
        frequent |= {found[0] for _, found in miner.frequent(ceil(DEFAULTS.min_support * len(side)))}
    patterns = sorted(frequent)
    left, right = (np.array([[student[p] for p in patterns] for student in side]) for side in counted)
    sizes = [np.array([[len(student) - student.count(END)] for student in side]) for side in sides]
    measures = [np.array([counts, counts / size]) for counts, size in zip((left, right), sizes, strict=True)]
    p = np.nan_to_num(stats.ttest_ind(*measures, axis=1, equal_var=False).pvalue, nan=1)
    q = stats.false_discovery_control(p, axis=1)
    return {patterns[row]: q[:, row] for row in np.flatnonzero(p[0] < DEFAULTS.max_p)}


def _stretches(student: list[int]) -> Counter:
    counts, free_from = Counter(), {}
    for start in range(len(student)):
        for stop in range(start + 1, start + DEFAULTS.max_length + 1):
            if student[stop - 1] == END:
                break
            stretch = tuple(student[start:stop])
            if free_from.get(stretch, 0) <= start:
                counts[stretch] += 1
                free_from[stretch] = stop
    return counts


def timings(name: str, inputs: Inputs) -> list[object]:
    analyse_course(inputs, ["profiles", "differences"])
    traces, _ = coded_traces(inputs)
    [thirds] = by_grade(inputs)
    sides = [traces.of(side.members) for side in (thirds.left, thirds.right)]
    lists = [as_lists(side) for side in sides]
    mine, theirs = ours(sides), peer(lists)
    assert mine.keys() == theirs.keys() and np.allclose([*mine.values()], [theirs[p] for p in mine])
    jobs = [partial(profiles.analyse, inputs), partial(differences.analyse, inputs)]
    seconds = [
        *map(best_seconds, jobs),
        best_seconds(partial(ours, sides), 20),
        best_seconds(partial(peer, lists)),
    ]
    return [
        name,
        f"{len(inputs.events.time):,}",
        *(1000 * s for s in seconds),
        f"{seconds[3] / seconds[2]:.0f}",
    ]


def shuffles_with_a_finding(inputs: Inputs, shuffles: int = 100) -> int:
    """Profiles are found afresh each time, and every comparison on the page counts."""
    course, random = inputs.course, np.random.default_rng(2)
    found = 0
    for _ in range(shuffles):
        grades = course.grades.assign(grade=random.permutation(course.grades["grade"].to_numpy()))
        results = analyse_course(Inputs(replace(course, grades=grades)), ["profiles", "differences"])
        found += results[DIFFERENCES]["shown"].any()
    return int(found)


def main() -> None:
    studies = {f"{size:,} students": Inputs(simulated_course(size, seed=1)) for size in (60, 500, 5000)}
    if SHARED.is_dir():
        studies |= {name: Inputs(read_courses([SHARED / name], Settings())[0]) for name in ("uef", "epm")}
    print_table(
        [
            "course",
            "events",
            "profiles, ms",
            "all comparisons, ms",
            "thirds, ms",
            "peer, ms",
            "times as fast",
        ],
        (timings(name, inputs) for name, inputs in studies.items()),
    )
    if "uef" in studies:
        pages = shuffles_with_a_finding(studies["uef"])
        print(f"\nWith UEF's grades shuffled, {pages} of 100 pages show a difference.")


if __name__ == "__main__":
    main()
