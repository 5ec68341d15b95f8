"""Opening, changing and comparing sites."""

import pandas as pd
import sqlalchemy as sa

from tests.databases import SAMPLE_AS_OF
from umplugin.core.course import COLUMNS
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite

LOG = "mdl_logstore_standard_log"


def site_at(url, store, erasures=(), **moodle):
    return MoodleSite(url, Settings(store=store, moodle=moodle), erasures=erasures)


def course_at(url, store, as_of=SAMPLE_AS_OF, **moodle):
    return site_at(url, store, **moodle).load("2", as_of)


def execute(url, *statements):
    """Run statements as the site's owner; returns the last one's rows."""
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
        return result.all() if result.returns_rows else None


def assert_same_course(left, right):
    for name in COLUMNS:
        pd.testing.assert_frame_equal(getattr(left, name), getattr(right, name), obj=name)
    for name in ("id", "name", "timezone", "start", "end", "team_grouping", "has_log", "dropped"):
        assert getattr(left, name) == getattr(right, name), name


def who_can_open(course, item):
    open_to = course.items.set_index("item")["open_to"][item]
    some = course.access["user"][course.access["item"] == item]
    return set(course.students) if open_to == "all" else set(some)


def watch_queries(site):
    """A list that collects every query that the site sends from now on."""
    sent, result, arrow = [], site.database.result, site.database.arrow
    site.database.result = lambda query, *more: sent.append(query) or result(query, *more)
    site.database.arrow = lambda query, *more: sent.append(query) or arrow(query, *more)
    return sent
