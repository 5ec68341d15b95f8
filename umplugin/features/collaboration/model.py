"""How students collaborate in the forums, from who posted when and in answer to whom."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analysis.forum import NO_REPLIES, Forum, forum_of, no_posts
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.phrases import Phrase, Unavailable
from umplugin.core.table import Results
from umplugin.features import collaboration as tables
from umplugin.features.collaboration import COUNTS, INDICATORS, LEVELS
from umplugin.features.collaboration.calibration import calibrate
from umplugin.features.collaboration.indicators import (
    GRADE_TERMS,
    Columns,
    Credits,
    credits_of,
    grade_terms,
    indicators_of,
    metrics_of,
    tally,
)
from umplugin.features.collaboration.levels import clusters_of, cut_to_fit
from umplugin.features.collaboration.teams import arm_table, have_own_discussions, team_table, teams_of


def analyse(inputs: Inputs) -> Results:
    course, settings = inputs.course, inputs.settings.collaboration
    forum, users = forum_of(inputs), course.students.array
    if not (forum.by_peer.any() and len(users)):
        raise Unavailable(no_posts(inputs))
    period = range(forum.day[forum.by_peer].min(), forum.day[forum.by_peer].max() + 1)
    student_of = np.append(course.student_numbers, -1).astype(np.intp)
    credits = credits_of(forum, student_of)
    indicators = indicators_of(credits, len(users), len(period))
    if not course.replies_known:
        indicators |= {name: np.full(len(users), np.nan) for name in INDICATORS if "reply" in name}

    clusters = _clusters(inputs, indicators, len(period))
    terms = grade_terms(indicators, GRADE_TERMS, settings.grade_percentile)
    level, sizes = _levels(terms.mean(axis=0), clusters)
    names = course.people["name"].array[course.is_student]
    columns = {"user": users, **indicators, **metrics_of(indicators), "grade": terms.mean(axis=0)}
    collaboration = pd.DataFrame({**columns, "level": level, "name": names})
    calibration, own_terms = calibrate(inputs, collaboration)
    if own_terms:
        terms = grade_terms(indicators, own_terms, settings.grade_percentile)
        level, sizes = _levels(terms.mean(axis=0), clusters)
        collaboration = collaboration.assign(grade=terms.mean(axis=0), level=level)

    grade, posted = collaboration["grade"].to_numpy(), indicators["n_msg"] > 0
    posting_days = np.bincount(tally(credits["n_msg"])[0], minlength=len(users))
    # A grade or a level is a comparison with those who post, so students get one only among enough of them.
    comparable = posted.sum() >= inputs.settings.pages.min_class
    assessed = comparable and not isinstance(sizes, dict)
    counts = {**{name: indicators[name] for name in COUNTS}, "posting_days": posting_days}
    typical = {name: np.median(values[posted]) for name, values in counts.items()} if comparable else None
    teams = teams_of(inputs)
    by_team = have_own_discussions(teams, forum)
    return {
        **calibration,
        tables.COLLABORATION: collaboration,
        tables.ASSESSMENT: pd.DataFrame(
            {
                "user": users,
                **indicators,
                "posting_days": posting_days,
                "grade": grade if assessed else None,
                "level": level if assessed else None,
                "weakest": np.array(own_terms or GRADE_TERMS)[terms.argmin(axis=0)] if assessed else None,
                "most_post": posted.mean() >= settings.shown_from_share,
            }
        ),
        tables.FORUM_COUNTS: _counts(inputs, credits, forum, by_team),
        tables.PERIOD: pd.DataFrame(
            [(period[0], period[-1], typical, by_team)], columns=tables.PERIOD.columns
        ),
        tables.LEVEL_SIZES: sizes,
        tables.TEAMS: team_table(inputs, teams, forum),
        tables.ARMS: arm_table(inputs, teams, credits["n_msg"], period, grade),
    }


def _clusters(inputs: Inputs, indicators: Columns, days: int) -> Ints | Phrase:
    if not inputs.course.replies_known:
        return NO_REPLIES
    try:
        return clusters_of(indicators, days, inputs.settings.collaboration, inputs.settings.seed)
    except Unavailable as missing:
        return missing.reason


def _levels(grade: NDArray, clusters: Ints | Phrase) -> tuple[NDArray | None, pd.DataFrame | Phrase]:
    if isinstance(clusters, dict):
        return None, clusters
    rank = cut_to_fit(grade, clusters)
    sizes = {
        "students": np.bincount(rank, minlength=3),
        "changed": np.bincount(rank[rank != clusters], minlength=3),
    }
    return np.array(LEVELS)[rank], pd.DataFrame({"level": LEVELS, **sizes})


def _counts(inputs: Inputs, credits: dict[str, Credits], forum: Forum, by_team: bool) -> pd.DataFrame:
    student, day, post = (np.concatenate(part) for part in zip(*credits.values(), strict=True))
    count = np.repeat(list(credits), [len(credit.day) for credit in credits.values()])
    known = [name for name in COUNTS if inputs.course.replies_known or "reply" not in name]
    columns = {"user": inputs.course.students.array.take(student), "time": forum.time[post], "day": day}
    counts = {name: (count == name).astype(int) if name in known else None for name in COUNTS}
    return pd.DataFrame(columns | {"team": forum.group[post] if by_team else None} | counts)
