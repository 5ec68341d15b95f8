"""Behaviour discovery: the genetic search against restarts, and each step at two class sizes."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.harness import best_seconds, print_table
from umplugin import GeneticKMeans
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import run_analysis
from umplugin.demo.courses import simulated_course
from umplugin.features.habits import HABIT_MODEL
from umplugin.features.habits.evaluation import evaluate_course
from umplugin.features.habits.inputs import action_log
from umplugin.mining.habits.model import HabitModel
from umplugin.mining.habits.placement import classify
from umplugin.mining.habits.tracker import Tracker

SEEDS = 30
LIVE_ACTIONS = 10_000


def searches() -> Iterator[tuple[object, ...]]:
    """Three overlapping blobs, so that starts matter. scikit-learn gets as many random starts."""
    GeneticKMeans().fit(np.eye(3))
    for size, width, k in ((65, 21, 2), (65, 21, 5), (2000, 60, 3), (2000, 60, 5)):
        random = np.random.default_rng(0)
        rows = random.normal(size=(size, width)) + 0.3 * random.normal(size=(3, width))[np.arange(size) % 3]
        figures = []
        for seed in range(SEEDS):
            started = time.process_time()
            ours = GeneticKMeans(k, random_state=seed).fit(rows)
            between = time.process_time()
            peer = KMeans(k, init="random", n_init=ours.n_runs_, random_state=seed).fit(rows)
            seconds = between - started, time.process_time() - between
            figures.append((ours.n_runs_, ours.inertia_, peer.inertia_, *seconds))
        runs, error, peer_error, own, other = np.mean(figures, axis=0)
        errors = f"{error:,.2f}", f"{peer_error:,.2f}"
        yield f"{size:,} x {width}", k, runs, *errors, own, other, f"{other / own:.1f}"


def steps(students: int) -> tuple[object, ...]:
    inputs = Inputs(simulated_course(students))
    log = action_log(inputs)
    model = HabitModel.from_data(run_analysis("behaviours", inputs)[HABIT_MODEL].to_dict("records")[0])
    first = np.argsort(log.time, kind="stable")[:LIVE_ACTIONS]

    def follow() -> None:
        tracker = Tracker(model)
        for row in first:
            tracker.add(log.student[row], log.time[row], log.actions[log.action[row]])
            tracker.classify(log.student[row])

    return (
        f"{students:,}",
        f"{len(log.time):,}",
        best_seconds(lambda: run_analysis("behaviours", inputs)),
        best_seconds(lambda: evaluate_course(inputs, True), repeats=1),
        best_seconds(lambda: classify(model, log, 1)),
        f"{1e6 * best_seconds(follow) / len(first):.0f}",
        best_seconds(lambda: run_analysis("attention", Inputs(inputs.course))),
    )


if __name__ == "__main__":
    header = [
        "Table",
        "k",
        "Runs",
        "Error",
        "Restarts' error",
        "CPU s",
        "scikit-learn, CPU s",
        "Times as fast",
    ]
    print_table(header, searches())
    print()
    header = ["Students", "Actions", "Discovery, s", "Evaluation, s", "Classification, s"]
    print_table([*header, "One action, µs", "Attention, s"], map(steps, (60, 5000)))
