"""The twelve indicators, the metrics and the grade (Anaya and Boticario)."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from umplugin.analysis.forum import Forum
from umplugin.core.arrays import Floats, Ints

Columns: TypeAlias = dict[str, NDArray]
GRADE_TERMS = ("l_msg", "n_reply_msg", "l_thrd")


class Credits(NamedTuple):
    """The student, the day and the number of each post that adds to one count."""

    student: Ints
    day: Ints
    post: Ints


def credits_of(forum: Forum, student_of: Ints) -> dict[str, Credits]:
    """By count. `student_of` numbers the people, with -1 for others and a last -1 for nobody."""
    reply = forum.by_peer & ~forum.opens
    credited = {
        "n_thrd": (forum.author, forum.opens),
        "n_msg": (forum.author, True),
        "n_reply_thrd": (forum.thread_owner, reply & (forum.thread_owner != forum.author)),
        "n_reply_msg": (forum.answered, reply & forum.answers_another),
    }
    credits = {}
    for count, (person, counts) in credited.items():
        rows = counts & (student_of[person] >= 0)
        credits[count] = Credits(student_of[person[rows]], forum.day[rows], np.flatnonzero(rows))
    return credits


def tally(credits: Credits) -> tuple[NDArray, NDArray]:
    """For each student and day that occurs: the student, and how often."""
    cells, counts = np.unique(credits.student << 32 | credits.day + (1 << 31), return_counts=True)
    return cells >> 32, counts


def indicators_of(credits: dict[str, Credits], students: int, days: int) -> Columns:
    # The variance of one post in the period, so that perfect regularity does not divide by zero.
    least_variance = (days - 1) / days**2 if days > 1 else 1
    columns: Columns = {}
    for unit in ("thrd", "msg"):
        student, daily = tally(credits[f"n_{unit}"])
        total = np.bincount(credits[f"n_{unit}"].student, minlength=students)
        variance = (days * np.bincount(student, daily**2, students) - total**2) / days**2
        replies = np.bincount(credits[f"n_reply_{unit}"].student, minlength=students)
        columns |= {
            f"n_{unit}": total,
            f"m_{unit}": total / days,
            f"v_{unit}": variance,
            f"l_{unit}": total / np.sqrt(np.maximum(variance, least_variance)),
            f"n_reply_{unit}": replies,
            f"m_reply_{unit}": np.where(total > 0, replies / np.maximum(total, 1), 0),
        }
    return columns


def metrics_of(indicators: Columns) -> Columns:
    scaled = {name: values / (values.max(initial=0) or 1) for name, values in indicators.items()}
    first = sum(scaled[name] for name in GRADE_TERMS)
    return {
        "metric_1": first,
        "metric_2": first + scaled["m_reply_msg"],
        "metric_3": first + scaled["n_thrd"],
    }


def grade_terms(indicators: Columns, names: Iterable[str], percentile: float) -> Floats:
    """One row a term, each from 0 to 1. The grade is their mean."""
    terms = []
    for name in names:
        values = indicators[name]
        full = np.percentile(values[values > 0], percentile) if (values > 0).any() else 1
        terms.append(np.minimum(values / full, 1))
    return np.array(terms)
