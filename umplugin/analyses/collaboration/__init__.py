"""How students collaborate in the forums, from who posted when and in answer to whom."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.calibration import calibrate
from umplugin.analyses.collaboration.indicators import (
    GRADE_TERMS,
    Columns,
    Credits,
    credits_of,
    grade_terms,
    indicators_of,
    metrics_of,
    tally,
)
from umplugin.analyses.collaboration.levels import clusters_of, cut_to_fit
from umplugin.analyses.collaboration.teams import arm_table, team_tables, teams_of
from umplugin.analyses.forum import NO_REPLIES, forum_of, no_posts
from umplugin.analyses.study import Study
from umplugin.days import monday_of
from umplugin.phrases import Phrase, Unavailable
from umplugin.tables import Results
from umplugin.tables.collaboration import (
    ARMS,
    ASSESSMENT,
    COLLABORATION,
    COUNTS,
    INDICATORS,
    LEVEL_SIZES,
    LEVELS,
    PERIOD,
    WEEKLY,
)


def analyse(study: Study) -> Results:
    course, settings = study.course, study.settings.collaboration
    forum, users = forum_of(study), course.students.array
    if not (forum.by_peer.any() and len(users)):
        raise Unavailable(no_posts(study))
    period = range(forum.day[forum.by_peer].min(), forum.day[forum.by_peer].max() + 1)
    student_of = np.append(course.student_numbers, -1).astype(np.intp)
    credits = credits_of(forum, student_of)
    indicators = indicators_of(credits, len(users), len(period))
    if not course.replies_known:
        indicators |= {name: np.full(len(users), np.nan) for name in INDICATORS if "reply" in name}

    clusters = _clusters(study, indicators, len(period))
    terms = grade_terms(indicators, GRADE_TERMS, settings.grade_percentile)
    level, sizes = _levels(terms.mean(axis=0), clusters)
    names = course.people["name"].array[course.is_student]
    columns = {"user": users, **indicators, **metrics_of(indicators), "grade": terms.mean(axis=0)}
    collaboration = pd.DataFrame({**columns, "level": level, "name": names})
    calibration, own_terms = calibrate(study, collaboration)
    if own_terms:
        terms = grade_terms(indicators, own_terms, settings.grade_percentile)
        level, sizes = _levels(terms.mean(axis=0), clusters)
        collaboration = collaboration.assign(grade=terms.mean(axis=0), level=level)

    grade, posted = collaboration["grade"].to_numpy(), indicators["n_msg"] > 0
    posting_days = np.bincount(tally(*credits["n_msg"])[0], minlength=len(users))
    # A grade or a level is a comparison with those who post, so students get one only among enough of them.
    comparable = posted.sum() >= study.settings.pages.min_class
    assessed = comparable and not isinstance(sizes, dict)
    counts = {**{name: indicators[name] for name in COUNTS}, "posting_days": posting_days}
    typical = {name: np.median(values[posted]) for name, values in counts.items()} if comparable else None
    teams = teams_of(study)
    return {
        **calibration,
        COLLABORATION: collaboration,
        ASSESSMENT: pd.DataFrame(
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
        WEEKLY: _weekly(study, credits),
        PERIOD: pd.DataFrame([(period[0], period[-1], typical)], columns=PERIOD.columns),
        LEVEL_SIZES: sizes,
        **team_tables(study, teams, forum),
        ARMS: arm_table(study, teams, credits["n_msg"], period, grade),
    }


def _clusters(study: Study, indicators: Columns, days: int) -> NDArray[np.intp] | Phrase:
    if not study.course.replies_known:
        return NO_REPLIES
    try:
        return clusters_of(indicators, days, study.settings.collaboration, study.settings.seed)
    except Unavailable as missing:
        return missing.reason


def _levels(
    grade: NDArray, clusters: NDArray[np.intp] | Phrase
) -> tuple[NDArray | None, pd.DataFrame | Phrase]:
    if isinstance(clusters, dict):
        return None, clusters
    rank = cut_to_fit(grade, clusters)
    sizes = {
        "students": np.bincount(rank, minlength=3),
        "changed": np.bincount(rank[rank != clusters], minlength=3),
    }
    return np.array(LEVELS)[rank], pd.DataFrame({"level": LEVELS, **sizes})


def _weekly(study: Study, credits: dict[str, Credits]) -> pd.DataFrame:
    student, day = (np.concatenate(part) for part in zip(*credits.values(), strict=True))
    cells, cell = np.unique(student << 32 | monday_of(day) + (1 << 31), return_inverse=True)
    count = np.repeat(list(credits), [len(credit.day) for credit in credits.values()])
    counts: Columns = {name: np.bincount(cell[count == name], minlength=len(cells)) for name in COUNTS}
    if not study.course.replies_known:
        counts |= {name: np.full(len(cells), np.nan) for name in COUNTS if "reply" in name}
    weeks = (cells % (1 << 32) - (1 << 31)).astype("datetime64[D]").astype(str)
    return pd.DataFrame({"user": study.course.students.array.take(cells >> 32), "week": weeks, **counts})
