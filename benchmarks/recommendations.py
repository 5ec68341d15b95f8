"""Recommendations for 5,000 students and 500 items, beside Surprise's user-based kNN.

Ours starts from raw events and does everything: sessions, preferences, neighbours, ranking and reasons.
Surprise is handed the finished preferences. It would take many minutes to score every unopened item for
everyone, so it scores them for `--sample` students; the ratio uses only the time that was measured.
"""

import argparse
import resource
import time

import numpy as np
import pandas as pd

from benchmarks.harness import best_seconds, print_table
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import Course, build_course
from umplugin.core.days import DAY
from umplugin.features.reading import PREFERENCES, RECOMMENDATIONS

WEEKS = 14
SESSION_LENGTH = 5


def invented_course(students: int, items: int, events_each: int = 200) -> Course:
    """Students of eight tastes, who open items around the week in which those appear."""
    random = np.random.default_rng(0)
    sessions = students * events_each // SESSION_LENGTH
    user = random.integers(students, size=sessions).repeat(SESSION_LENGTH)
    progress = random.random(sessions).repeat(SESSION_LENGTH)
    item = (progress * items + random.normal(0, items / 25, len(user))).astype(int)
    item = np.where(random.random(len(user)) < 0.5, item - item % 8 + user % 8, item) % items
    pauses = np.minimum(random.lognormal(4, 1, (sessions, SESSION_LENGTH)), 1500).cumsum(axis=1).ravel()
    events = {
        "user": pd.Categorical.from_codes(user, pd.RangeIndex(students).astype(str)),
        "time": (1_750_000_000 + progress * WEEKS * 7 * DAY + pauses).astype(int),
        "item": pd.Categorical.from_codes(item, pd.RangeIndex(items).astype(str)),
    }
    return build_course(events=pd.DataFrame(events))


def ours(course: Course) -> Inputs:
    inputs = Inputs(course)
    analyse_course(inputs, only=["preferences", "recommendations"])
    return inputs


def surprise_seconds(inputs: Inputs, sample: int) -> tuple[float, float]:
    """To fit, and to find the top 3 for `sample` students."""
    from surprise import Dataset, KNNWithMeans, Reader

    known = inputs.table(PREFERENCES)[["user", "item", "preference"]]
    ratings = Dataset.load_from_df(known, Reader(rating_scale=(0, 1))).build_full_trainset()
    options = {"name": "pearson", "user_based": True}
    peer = KNNWithMeans(k=inputs.settings.recommendations.neighbours, sim_options=options, verbose=False)
    started = time.perf_counter()
    peer.fit(ratings)
    fitted = time.perf_counter()
    for user in range(sample):
        unopened = set(ratings.all_items()) - {item for item, _ in ratings.ur[user]}
        name = ratings.to_raw_uid(user)
        sorted(unopened, key=lambda item: -peer.predict(name, ratings.to_raw_iid(item)).est)[:3]
    return fitted - started, time.perf_counter() - fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=5000)
    parser.add_argument("--items", type=int, default=500)
    parser.add_argument("--sample", type=int, default=20, help="students whom Surprise scores")
    given = parser.parse_args()
    sample = min(given.sample, given.students)
    course = invented_course(given.students, given.items)
    inputs = ours(course)
    assert inputs.table(RECOMMENDATIONS)["user"].nunique() == given.students
    seconds = best_seconds(lambda: ours(course))
    # Read before the peer is loaded. Linux gives kilobytes.
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    fit, scoring = surprise_seconds(inputs, sample)
    rows = [
        (f"umplugin, all {given.students} students", seconds, 1.0),
        (f"Surprise, fit and {sample} students", fit + scoring, (fit + scoring) / seconds),
    ]
    print_table(["Job", "Seconds", "Times ours"], rows)
    print(f"\n{len(course.events):,} events. Surprise's fit took {fit:.1f} s.")
    print(f"Our peak memory: {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
