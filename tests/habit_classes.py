"""Invented classes whose habits are known."""

import numpy as np
import pandas as pd

from umplugin.core.course import build_course

DAY = 86_400
# A Monday, at midnight UTC.
START = 1_757_289_600
KINDS = {"careful": ([0.5, 0.3, 0.2], 120), "hasty": ([0.2, 0.1, 0.7], 8)}


def two_kinds(careful=18, hasty=12, days=10, seed=0, start=START):
    """Events and grades. The careful read, reply and pause; the hasty take quizzes fast, and do worse."""
    random = np.random.default_rng(seed)
    events, grades = [], []
    for kind, count in {"careful": careful, "hasty": hasty}.items():
        shares, pause = KINDS[kind]
        for user in (f"{kind}{number}" for number in range(count)):
            grades.append((user, random.normal(80 if kind == "careful" else 50, 8)))
            for day in range(days):
                steps = 1 + random.exponential(pause, 10).astype(int)
                times = start + day * DAY + random.integers(30_000, 60_000) + steps.cumsum()
                actions = random.choice(["read", "reply", "attempt_quiz"], 10, p=shares)
                events += [(user, time, action, action) for time, action in zip(times, actions, strict=True)]
    frame = pd.DataFrame(events, columns=["user", "time", "action", "item"])
    return frame.sort_values("time", ignore_index=True), pd.DataFrame(grades, columns=["user", "grade"])


def visits(days_by_user, items=("page",), **parts):
    """A course in which each student opens the items at noon on each of their days."""
    events = pd.DataFrame(
        [
            (user, START + day * DAY + 43_200, "read", item)
            for user, days in days_by_user.items()
            for day in days
            for item in (items[user] if isinstance(items, dict) else items)
        ],
        columns=["user", "time", "action", "item"],
    )
    parts.setdefault("people", pd.DataFrame({"user": list(days_by_user)}))
    return build_course(events=events, **parts)
