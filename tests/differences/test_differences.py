from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from umplugin import InputError, Settings, Unavailable, code_actions, find_differences
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.features.differences import COMPARISONS, DIFFERENCES, PROFILES
from umplugin.features.differences.comparisons import by_grade
from umplugin.sources.files import read_courses

ACTIONS = np.array(list("abcdefgh"))
LEFT = range(30)


def random_log(seed, sessions=(12, 12), length=(8, 8), planted=(0, 0)):
    """Users 0 to 29 and 30 to 59. `planted` is the chance that a session of theirs has "a c f"."""
    random, rows = np.random.default_rng(seed), []
    for user in range(60):
        side = user >= 30
        for session in range(1 + random.poisson(sessions[side])):
            actions = random.choice(ACTIONS, 1 + random.poisson(length[side])).tolist()
            if random.random() < planted[side]:
                at = random.integers(len(actions))
                actions[at:at] = "acf"
            rows += [
                (user, 1_700_000_000 + 9000 * session + at, action, "") for at, action in enumerate(actions)
            ]
    return pd.DataFrame(rows, columns=["user", "time", "action", "item"])


@pytest.mark.parametrize(
    ("planted", "category"),
    [
        ((0.6, 0), "only left"),
        ((0, 0.6), "only right"),
        ((0.9, 0.2), "both, more left"),
        ((0.2, 0.9), "both, more right"),
    ],
)
def test_a_planted_pattern_is_in_its_category_and_is_shown(planted, category):
    found = find_differences(random_log(0, planted=planted), left=LEFT)
    longer = found[(found["category"] == category) & (found["pattern"].str.count("→") >= 2)]
    assert longer["pattern"].iloc[0] == "a → c → f"
    shown = found["pattern"][found["shown"]].tolist()
    assert [pattern for pattern in shown if "a → c" in pattern or "c → f" in pattern] == ["a → c → f"]


def test_a_pattern_planted_in_a_simulated_course_comes_first(simulated_course):
    course = simulated_course
    users = course.students
    chosen = users[::2]
    steps = ["search", "check_grades", "contribute"]
    last = course.events["time"].max()
    added = [
        (user, last + 9000 * (n + 1) + at, action)
        for number, user in enumerate(chosen)
        for n in range(2 + number % 3)
        for at, action in enumerate(steps)
    ]
    events = pd.concat(
        [
            course.events.astype({"user": "str", "action": "str", "item": "str"}),
            pd.DataFrame(added, columns=["user", "time", "action"]).assign(echo=False),
        ]
    )
    members = pd.DataFrame({"user": users, "group": np.where(users.isin(chosen), "A", "B")})
    results = analyse_course(
        Inputs(build_course(events=events, people=course.people, members=members)), ["differences"]
    )
    first = results[DIFFERENCES].iloc[0]
    assert (first["comparison"], first["category"], first["shown"]) == ("groups: A vs B", "only left", True)
    assert first["pattern"] == "strategy.search → monitoring.feedback → strategy.notes"


@pytest.mark.parametrize(
    "busier", [{"sessions": (40, 12)}, {"length": (12, 3)}, {"sessions": (30, 12), "length": (16, 8)}]
)
@pytest.mark.parametrize("seed", range(3))
def test_groups_that_differ_only_in_how_much_they_do_show_nothing(busier, seed):
    found = find_differences(random_log(seed, **busier), left=LEFT)
    assert (found["q"] < 0.01).sum() > 50
    assert not found["shown"].any()


def test_shuffled_grades_rarely_show_anything_and_the_true_ones_do(shared):
    [course] = read_courses([shared / "uef"], Settings())
    inputs = Inputs(course)
    real = analyse_course(inputs, ["profiles", "differences"])[DIFFERENCES]
    assert real["shown"][real["comparison"].str.startswith("grades")].any()
    assert not real["pattern"].str.contains("Course_view").any()
    random, pages = np.random.default_rng(1), 0
    for _ in range(30):
        grades = course.grades.assign(grade=random.permutation(course.grades["grade"].to_numpy()))
        results = analyse_course(Inputs(replace(course, grades=grades)), ["profiles", "differences"])
        pages += results[DIFFERENCES]["shown"].any()
    assert pages <= 3


@pytest.mark.parametrize(
    ("grades", "top", "bottom"),
    [
        ([1, 2, 3, 4, 5, 6, np.nan], [5, 6], [1, 2]),
        ([1, 2, 2, 4, 5, 6], [5, 6], [1, 2, 2]),
        ([0, 1, 1, 1, 1, 1], [1] * 5, [0]),
        ([0, 0, 0, 0, 0, 1], [1], [0] * 5),
        ([0, 1, 1, 1, 1, 2], [2], [0]),
        ([1, 1, 1], [1, 1, 1], []),
    ],
)
def test_thirds_keep_equal_grades_together(grades, top, bottom):
    frame = pd.DataFrame({"user": list("abcdefg")[: len(grades)], "grade": grades})
    [thirds] = by_grade(Inputs(build_course(people=frame[["user"]], grades=frame)))
    assert frame["grade"][thirds.left.members].tolist() == top
    assert frame["grade"][thirds.right.members].tolist() == bottom


def test_every_kind_of_comparison_is_made(simulated_course):
    names = simulated_course.groups["name"].tolist()[:2]
    results = analyse_course(
        Inputs(simulated_course, Settings(differences={"groups": names, "min_students": 3})),
        ["profiles", "differences"],
    )
    made, profiles = results[COMPARISONS], results[PROFILES]["profile"].max()
    assert made["kind"].value_counts().to_dict() == {
        "grades": 1,
        "groups": 1,
        "profiles": profiles * (profiles + 1) // 2,
    }
    assert {
        "profiles: profile 1 vs profile 2",
        "profiles: profile 1 vs the other profiles",
        f"groups: {names[0]} vs {names[1]}",
    } <= set(made["comparison"])


def test_a_student_in_both_groups_is_on_neither_side_and_an_idle_one_counts():
    events = random_log(0).astype({"user": "str"})
    members = pd.DataFrame({"user": [*map(str, range(60)), "0", "idle"], "group": [*"A" * 30, *"B" * 32]})
    course = build_course(events=events, people=members[["user"]].drop_duplicates(), members=members)
    [made] = analyse_course(Inputs(course), ["differences"])[COMPARISONS].to_dict("records")
    assert (made["students_left"], made["students_right"]) == (29, 31)


def test_the_api_takes_groups_gaps_and_codes():
    events = random_log(0, planted=(0.9, 0))
    people = pd.DataFrame({"user": range(60), "group": ["early"] * 30 + ["late"] * 30})
    found = find_differences(events, people=people, settings=Settings(differences={"max_gap": 1}))
    assert "a → f" in found["pattern"][found["comparison"] == "groups: early vs late"].tolist()
    assert code_actions(events)["code"].tolist() == events["action"].tolist()


@pytest.mark.parametrize(
    ("sides", "error", "message"),
    [
        ({"left": [1, 99]}, InputError, "99 is not a student"),
        ({"left": LEFT, "right": range(29, 60)}, InputError, "29 is in both"),
        ({"right": LEFT}, InputError, "without left"),
        ({"left": [1, 2]}, Unavailable, "5 active students"),
    ],
)
def test_the_api_names_what_is_wrong_with_the_sides(sides, error, message):
    with pytest.raises(error, match=message):
        find_differences(random_log(0), **sides)
