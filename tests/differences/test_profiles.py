import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.differences.test_differences import random_log
from umplugin import InputError, Settings, Unavailable, cluster_students, find_profiles
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.features.differences import PROFILES
from umplugin.sources.files import read_courses


@pytest.mark.parametrize("planted", [2, 3, 4, 5])
@pytest.mark.parametrize("students", [80, 300])
def test_the_planted_number_of_profiles_is_found(planted, students):
    random = np.random.default_rng(planted)
    kinds = np.arange(students) % planted
    rows = random.normal(0, 3, (planted, 8))[kinds] + random.normal(size=(students, 8))
    found = cluster_students(pd.DataFrame(rows))["profile"]
    assert found.max() == planted
    assert adjusted_rand_score(kinds, found) > 0.95


CLOUDS = {
    "round": lambda random, size: random.normal(size=size),
    "slanted": lambda random, size: random.normal(random.normal(size=(size[0], 1)), 0.4, size),
    "heavy-tailed": lambda random, size: random.standard_t(5, size),
}


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("students", [30, 80, 300])
def test_one_cloud_is_one_profile(cloud, students):
    rows = CLOUDS[cloud](np.random.default_rng(0), (students, 7))
    assert cluster_students(pd.DataFrame(rows))["profile"].max() == 1


def test_a_log_without_kinds_of_student_is_one_profile():
    assert find_profiles(random_log(0))["profile"].tolist() == [1] * 60


def test_what_sets_profiles_apart_comes_first_and_the_best_graded_is_profile_one():
    grades = pd.DataFrame(
        {"user": range(60), "grade": np.random.default_rng(0).normal([4] * 30 + [8] * 30, 0.8)}
    )
    people = grades[["user"]].assign(role="student")
    students, variables = (
        find_profiles(random_log(0, sessions=(10, 50)), people=people, grades=grades[:-3], table=table)
        for table in ("profiles", "profile_variables")
    )
    assert students["profile"].tolist() == [2] * 30 + [1] * 30
    assert set(variables["variable"][:2]) == {"grade", "sessions"}
    means = variables.set_index("variable")["means"]["grade"]
    assert means == pytest.approx([grades["grade"][30:57].mean(), grades["grade"][:30].mean()])


def test_the_simulators_kinds_are_found(simulated_site, simulated_course):
    found = analyse_course(Inputs(simulated_course), ["profiles"])[PROFILES]
    kinds = found["user"].map(simulated_site.students.set_index("user")["kind"])
    assert found["profile"].max() == kinds.nunique()
    assert adjusted_rand_score(kinds, found["profile"]) > 0.8


def test_the_moodle_sites_three_kinds_are_found(shared):
    [course] = read_courses([shared / "moodle-site/downloads/backup_course2.mbz"], Settings())
    truth = json.loads((shared / "moodle-site/truth.json").read_text())["courses"]["2"]["users"]
    found = analyse_course(Inputs(course), ["profiles"])[PROFILES]
    assert found["profile"].max() == 3
    assert adjusted_rand_score([truth[user]["behaviour"] for user in found["user"]], found["profile"]) > 0.9


@pytest.mark.parametrize(
    ("frame", "error", "message"),
    [
        ({"x": range(5)}, Unavailable, "20 students"),
        ({"x": [0.1] * 30}, Unavailable, "the same"),
        ({"x": ["high"] * 30}, InputError, "finite numbers"),
        ({"x": [np.inf] * 30}, InputError, "finite numbers"),
    ],
)
def test_variables_that_cannot_be_clustered_give_the_reason(frame, error, message):
    with pytest.raises(error, match=message):
        cluster_students(pd.DataFrame(frame))
