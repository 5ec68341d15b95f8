"""Compares what students do with the paths that they were expected to take (Donnellan and Pahl)."""

import numpy as np
import pandas as pd

from umplugin.analyses.routes.expected import Expected, expected_paths
from umplugin.analyses.routes.funnels import Reach, funnel_rows, reach_of
from umplugin.analyses.routes.stops import stops_of
from umplugin.analyses.routes.trails import Trails, trails_of
from umplugin.analyses.routes.variety import route_tables, varied_routes
from umplugin.analyses.study import Study
from umplugin.mining.sequences import Patterns
from umplugin.phrases import Unavailable, phrase
from umplugin.tables import Results, routes

_PATH_TABLES = (routes.PATHS, routes.PATH_STEPS, routes.FUNNELS, routes.PATH_STUDENTS)
_STRAY_TABLES = (routes.UNEXPLAINED, routes.STRAY_ROUTES, routes.STRAY_ROUTE_STUDENTS)


def analyse(study: Study) -> Results:
    try:
        trails = trails_of(study)
    except Unavailable as missing:
        # The editor needs the stops before anybody has come.
        unavailable = dict.fromkeys(_PATH_TABLES + _STRAY_TABLES, missing.reason)
        return {routes.STOPS: stops_of(study).frame(), **unavailable}
    paths = expected_paths(study, trails)
    try:
        patterns, stray = trails.mined.maximal, _stray_tables(trails, paths)
    except Unavailable as missing:
        patterns, stray = None, dict.fromkeys(_STRAY_TABLES, missing.reason)
    return {routes.STOPS: trails.stops.frame(), **_path_tables(trails, paths, patterns), **stray}


def _path_tables(trails: Trails, paths: list[Expected], patterns: Patterns | None) -> Results:
    labels, users = [*trails.stops.labels, ""], trails.students.tolist()
    summary, steps, funnels, students = [], [], [], []
    for path in paths:
        reach = reach_of(path, trails)
        summary.append(_summary(path, reach, patterns))
        steps.append((path.name, path.origin, path.expression, path.steps, path.problems))
        funnels += funnel_rows(path, reach, labels)
        students += [
            (user, path.name, len(path.steps), *done, labels[went])
            for user, (*done, went) in zip(users, np.transpose(reach).tolist(), strict=True)
        ]
    return {
        table: pd.DataFrame(rows, columns=table.columns)
        for table, rows in zip(_PATH_TABLES, (summary, steps, funnels, students), strict=True)
    }


def _summary(path: Expected, reach: Reach, patterns: Patterns | None) -> tuple[object, ...]:
    strict, weak, eventual = (np.count_nonzero(steps == len(path.steps)) for steps in reach[:3])
    shares = [path.matcher.satisfied(patterns, way).mean() if patterns else np.nan for way in (False, True)]
    return path.name, strict, weak, *shares, eventual, path.origin, path.expression, path.problems or ""


def _stray_tables(trails: Trails, paths: list[Expected]) -> Results:
    if not any(path.fits_course for path in paths):
        return dict.fromkeys(_STRAY_TABLES, phrase("No expected path is set for this course."))
    maximal, frequent = (
        ~np.any([path.matcher.explains(patterns) for path in paths], axis=0)
        for patterns in (trails.mined.maximal, trails.mined.frequent)
    )
    frames = trails.pattern_table(maximal), *route_tables(trails, varied_routes(trails, frequent))
    return dict(zip(_STRAY_TABLES, frames, strict=True))
