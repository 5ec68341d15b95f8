"""Action coding, student profiles and differential sequence mining."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from umplugin.analyses.coding import coded_steps
from umplugin.analyses.differences import compare_all
from umplugin.analyses.differences.comparisons import Comparison, Side
from umplugin.analyses.profiles import profile_students
from umplugin.analyses.profiles.variables import Variable
from umplugin.analyses.study import Study
from umplugin.api.frames import Changes, Frame, ids_of, named_table, plain, settings_of, study_of
from umplugin.errors import InputError
from umplugin.phrases import phrase
from umplugin.tables.differences import DIFFERENCES


def code_actions(events: pd.DataFrame, *, people: Frame = None, settings: Changes = None) -> pd.DataFrame:
    """The events that are coded, by student and time: user, session, time and code."""
    study = study_of(settings, events=events, people=people)
    rows, items, steps = coded_steps(study)
    visits = study.visits
    return pd.DataFrame(
        {
            "user": study.as_given(study.course.students)[visits.student[rows]],
            "session": visits.session[rows],
            "time": pd.to_datetime(visits.time[rows], unit="s", utc=True).tz_convert(study.course.timezone),
            "code": pd.Categorical.from_codes(items, pd.Index([step.name for step in steps])),
        }
    )


def find_profiles(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    grades: Frame = None,
    table: str = "profiles",
    settings: Changes = None,
) -> pd.DataFrame:
    """Each student's profile by performance and activity, numbered from 1; or profile_variables."""
    return study_of(settings, events=events, people=people, grades=grades).table_of("profiles", table)


def cluster_students(
    variables: pd.DataFrame, *, table: str = "profiles", settings: Changes = None
) -> pd.DataFrame:
    """As `find_profiles`, by variables of your own: a row a student, named by `user` or the index."""
    wanted = named_table("profiles", table)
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
    return plain(profile_students(frame.index, columns, settings_of(settings)), wanted)


def find_differences(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    grades: Frame = None,
    left: Iterable[object] | None = None,
    right: Iterable[object] | None = None,
    settings: Changes = None,
) -> pd.DataFrame:
    """The patterns that one set of students uses more than another.

    It compares the users in `left` with those in `right` (by default everyone else). With neither,
    it compares the top and bottom thirds by grade, the profiles, and the groups in `people`.
    """
    study = study_of(settings, events=events, grades=grades, people=people)
    if left is None:
        if right is not None:
            raise InputError("right is given without left. Name the users on the left too.")
        return study.table_of("differences", "differences", "profiles")
    on_left = _chosen(study, left)
    on_right = ~on_left if right is None else _chosen(study, right)
    if (on_left & on_right).any():
        raise InputError(
            f"{study.course.students[on_left & on_right][0]} is in both left and right. Keep one."
        )
    comparison = Comparison("groups", Side(phrase("left"), on_left), Side(phrase("right"), on_right))
    return plain(compare_all(study, [comparison]), DIFFERENCES)


def _chosen(study: Study, users: Iterable[object]) -> np.ndarray:
    students, wanted = study.course.students, set(ids_of(users))
    if unknown := wanted - set(students.tolist()):
        raise InputError(
            f"{min(unknown)} is not a student in the frames. Check the id, or list them in people."
        )
    return students.isin(wanted)
