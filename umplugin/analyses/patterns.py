"""Sequential patterns (Donnellan and Pahl), the routes that a teacher sees, transitions and material."""

import pandas as pd

from umplugin.analyses.routes.material import material_tables
from umplugin.analyses.routes.trails import Trails, trails_of
from umplugin.analyses.routes.transitions import transition_tables
from umplugin.analyses.routes.variety import route_tables, varied_routes
from umplugin.analyses.study import Study
from umplugin.phrases import Unavailable
from umplugin.tables import Results
from umplugin.tables.routes import PATTERN_LIMITS, PATTERNS, ROUTE_STUDENTS, ROUTES


def analyse(study: Study) -> Results:
    trails = trails_of(study)
    return {**_mined_tables(trails), **transition_tables(trails), **material_tables(study)}


def _mined_tables(trails: Trails) -> Results:
    tables = (PATTERNS, PATTERN_LIMITS, ROUTES, ROUTE_STUDENTS)
    try:
        patterns = trails.mined.maximal
    except Unavailable as missing:
        return dict.fromkeys(tables, missing.reason)
    least = patterns.min_count
    limits = [(least, least / len(trails.students), trails.mined.max_length, len(patterns))]
    frames = (
        trails.pattern_table(),
        pd.DataFrame(limits, columns=PATTERN_LIMITS.columns),
        *route_tables(trails, varied_routes(trails)),
    )
    return dict(zip(tables, frames, strict=True))
