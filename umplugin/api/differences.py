"""Action coding, student profiles and differential sequence mining on plain data frames.

`events` has the columns user, time, action and item; `grades` has user and grade; `people` has user
and group. Too little data for a result raises `Unavailable`, with the reason.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from umplugin.analyses import differences, profiles
from umplugin.analyses.coding import coded_steps
from umplugin.analyses.differences.comparisons import Comparison, Side
from umplugin.analyses.profiles.variables import Variable
from umplugin.analyses.study import Study
from umplugin.api.frames import plain, study_of, table_of
from umplugin.errors import InputError
from umplugin.phrases import phrase
from umplugin.settings import Settings
from umplugin.tables import Results
from umplugin.tables.differences import DIFFERENCES, PROFILE_VARIABLES, PROFILES


class Profiles(NamedTuple):
    """Each student's profile, numbered from 1, and the variables, the most telling first."""

    students: pd.DataFrame
    variables: pd.DataFrame


def code_actions(events: pd.DataFrame, *, settings: Settings | None = None) -> pd.DataFrame:
    """The events that are coded, by student and time: user, session, time and code."""
    study = study_of(settings, events=events)
    rows, items, steps = coded_steps(study)
    visits = study.visits
    return pd.DataFrame(
        {
            "user": study.course.students[visits.student[rows]],
            "session": visits.session[rows],
            "time": pd.to_datetime(visits.time[rows], unit="s", utc=True).tz_convert(study.course.timezone),
            "code": pd.Categorical.from_codes(items, pd.Index([step.name for step in steps])),
        }
    )


def find_profiles(
    events: pd.DataFrame, grades: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> Profiles:
    """Profiles by performance and activity, as the Habits page shows them."""
    return _profiles(profiles.analyse(study_of(settings, events=events, grades=grades)))


def cluster_students(variables: pd.DataFrame, *, settings: Settings | None = None) -> Profiles:
    """Profiles by variables of your own: a row a student, named by `user` or else by the index."""
    frame = variables.set_index("user") if "user" in variables else variables
    numbers = frame.select_dtypes(["number", "bool"]).astype(float)
    if numbers.shape != frame.shape or np.isinf(numbers).any(axis=None) or "profile" in frame:
        raise InputError(
            "Every column but user must hold finite numbers, and none be named profile. Drop the rest."
        )
    columns = [
        Variable(
            str(name), phrase("%(name)s", name=str(name)), "number", values.to_numpy(), values.to_numpy()
        )
        for name, values in numbers.items()
    ]
    return _profiles(profiles.profile_students(frame.index, columns, settings or Settings()))


def find_differences(
    events: pd.DataFrame,
    grades: pd.DataFrame | None = None,
    *,
    people: pd.DataFrame | None = None,
    left: Iterable[object] | None = None,
    right: Iterable[object] | None = None,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """The `differences` table.

    It compares the users in `left` with those in `right` (by default everyone else). With neither,
    it compares the top and bottom thirds by grade, the profiles, and the groups in `people`.
    """
    study = study_of(settings, events=events, grades=grades, people=people)
    if left is None:
        if right is not None:
            raise InputError("right is given without left. Name the users on the left too.")
        return table_of(study, DIFFERENCES, "profiles")
    on_left = _chosen(study, left)
    on_right = ~on_left if right is None else _chosen(study, right)
    if (on_left & on_right).any():
        raise InputError(
            f"{study.course.students[on_left & on_right][0]} is in both left and right. Keep one."
        )
    comparison = Comparison("groups", Side(phrase("left"), on_left), Side(phrase("right"), on_right))
    return plain(differences.compare_all(study, [comparison]), DIFFERENCES)


def _chosen(study: Study, users: Iterable[object]) -> np.ndarray:
    students, wanted = study.course.students, {str(user).strip() for user in users}
    if unknown := wanted - set(students.tolist()):
        raise InputError(
            f"{min(unknown)} is not a student in the frames. Check the id, or list them in people."
        )
    return students.isin(wanted)


def _profiles(results: Results) -> Profiles:
    students, variables = (plain(results, table) for table in (PROFILES, PROFILE_VARIABLES))
    return Profiles(students, variables.drop(columns=["label", "unit"]))
