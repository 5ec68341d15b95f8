import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from umplugin.core.course import build_course
from umplugin.core.erasures import Erasures, pseudonym
from umplugin.core.phrases import phrase
from umplugin.pipeline.privacy.redact import redact

USERS = ["7", "8", "Ada Alder"]
times = st.integers(1, 9)
acts = st.lists(st.tuples(st.sampled_from(USERS), times), max_size=8)
requests = st.lists(
    st.tuples(st.sampled_from(["", *USERS]), st.sampled_from(["", "2", "3"]), times), max_size=3
)


def frame(rows):
    return pd.DataFrame(rows, columns=["user", "time"])


def pairs(frame):
    return sorted(zip(frame["user"], frame["time"], strict=True))


@given(acts, acts, acts, requests)
def test_exactly_what_came_later_is_kept(events, posts, grades, erasures):
    people = pd.DataFrame({"user": USERS})
    course = build_course(
        "2", as_of=9, people=people, events=frame(events), posts=frame(posts), grades=frame(grades)
    )

    def kept(user, time):
        return not any(who in ("", user) and where != "3" and time <= until for who, where, until in erasures)

    present = {user for user in USERS if kept(user, 0)} | {act[0] for act in events + posts if kept(*act)}
    redacted = redact(course, Erasures((pseudonym(who), where, until) for who, where, until in erasures))
    assert set(redacted.people["user"]) == present
    assert pairs(redacted.events) == sorted(act for act in events if kept(*act))
    assert pairs(redacted.posts) == sorted(act for act in posts if kept(*act))
    assert pairs(redacted.grades) == sorted(act for act in grades if kept(*act) and act[0] in present)


def test_someone_who_returns_keeps_their_group_but_nothing_undated():
    both = {"user": ["7", "8"]}
    course = build_course(
        people=pd.DataFrame(both | {"name": ["Ada Alder", "Bruno Birch"], "enrolled": 1}),
        members=pd.DataFrame(both | {"group": "4"}),
        grades=pd.DataFrame(both | {"grade": 50.0}),
        mentions=pd.DataFrame(both | {"item": "9", "count": 3}),
        events=frame([("7", 10), ("8", 10), ("7", 30)]),
        notes=(phrase("%(who)s is staff.", who=["Bruno Birch"]), phrase("The log is off.")),
    )
    redacted = redact(course, Erasures([("7", "", 20), ("8", "", 20)]))
    assert redacted.people[["name", "enrolled"]].values.tolist() == [["Ada Alder", 20]]
    assert redacted.members["user"].tolist() == ["7"]
    assert redacted.grades.empty and redacted.mentions.empty
    assert redacted.notes == (phrase("The log is off."),)
