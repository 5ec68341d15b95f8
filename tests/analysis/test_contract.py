"""What every analysis and every page must survive."""

from dataclasses import replace

import pandas as pd
import pytest

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.catalogue import analyses, catalogue
from umplugin.core.course import COLUMNS, build_course
from umplugin.store.encoding import encode
from umplugin.store.results import in_memory


def rebuilt(course, **changed):
    frames = {name: getattr(course, name) for name in COLUMNS}
    return build_course("2", timezone=course.timezone, as_of=course.as_of, **(frames | changed))


def one_student(course):
    return rebuilt(course, people=course.people[course.is_student].head(1))


CASES = {
    "empty": lambda course: build_course(),
    "no students": lambda course: rebuilt(course, people=course.people[~course.is_student]),
    "one student": one_student,
    "one event": lambda course: rebuilt(
        course, events=course.events[course.events["user"] == course.students[0]].head(1)
    ),
    "no events": lambda course: rebuilt(course, events=None),
    "no items": lambda course: rebuilt(course, items=None, events=course.events.drop(columns="item")),
    "no forum": lambda course: rebuilt(course, posts=None),
    "no grades": lambda course: rebuilt(course, grades=None, submissions=None),
    "no groups": lambda course: rebuilt(course, groups=None, members=None, groupings=None),
    "one instant": lambda course: rebuilt(course, events=course.events.assign(time=course.as_of).tail(3000)),
}


@pytest.mark.parametrize("case", CASES)
def test_every_table_is_there_or_explained(simulated_course, case):
    results = analyse_course(Inputs(CASES[case](simulated_course)))
    assert all(table.summed_from for table in set(catalogue().values()) - set(results))
    encoded = encode(results)
    with in_memory(encoded) as stored:
        for table in catalogue().values():
            assert all(set(table.columns) <= set(row) for row in stored.rows(table))
    assert all(reason["text"] for reason in encoded.unavailable.values())


def test_the_order_of_the_sources_rows_changes_nothing(simulated_course):
    # Events in the same second keep the source's order, so only the others may move.
    events = simulated_course.events.drop_duplicates("time")
    tidy = rebuilt(simulated_course, events=events, posts=simulated_course.posts.drop_duplicates("time"))
    unordered = ("people", "members", "posts", "events", "grades", "submissions", "deadlines", "access")
    shuffled = rebuilt(
        tidy, **{name: getattr(tidy, name).sample(frac=1, random_state=1) for name in unordered}
    )
    assert differing_tables(tidy, shuffled) == set()


def test_only_a_timed_analysis_depends_on_the_clock(simulated_course):
    later = replace(simulated_course, as_of=simulated_course.as_of + 30 * 86_400)
    assert all(
        analyses()[catalogue()[name].analysis].timed for name in differing_tables(simulated_course, later)
    )


def differing_tables(one, other):
    first, second = (encode(analyse_course(Inputs(course))) for course in (one, other))
    assert first.unavailable == second.unavailable
    facts = {name for name, frame in first.facts.items() if not frame.equals(second.facts[name])}
    return facts | {name for name, *_ in set(first.by_person) ^ set(second.by_person)}


def test_until_hides_what_came_later():
    events = pd.DataFrame({"user": ["a", "b"], "time": [10, 20]})
    grades = pd.DataFrame({"user": ["a", "b"], "grade": [1, 2], "time": [0, 20]})
    course = build_course(events=events, grades=grades).until(15)
    assert (course.events["time"].tolist(), course.grades["user"].tolist()) == ([10], ["a"])
