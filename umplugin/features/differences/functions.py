"""Action coding, student profiles and differential sequence mining."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from umplugin.analysis.frames import Changes, Frame, ids_of, inputs_of, named_table, plain, settings_of
from umplugin.analysis.inputs import Inputs
from umplugin.core.errors import InputError
from umplugin.core.phrases import phrase
from umplugin.features.differences import DIFFERENCES
from umplugin.features.differences.coding import coded_steps
from umplugin.features.differences.comparisons import Comparison, Side
from umplugin.features.differences.patterns import compare_all
from umplugin.features.differences.profiles import profile_students
from umplugin.features.differences.variables import Variable


def code_actions(events: pd.DataFrame, *, people: Frame = None, settings: Changes = None) -> pd.DataFrame:
    """The coded events that differences are mined from.

    events, people, settings: see `help(umplugin)`.
    Returns: user, session, time and code, by student and time.

    >>> found = code_actions(events, people=people)
    """
    inputs = inputs_of(settings, events=events, people=people)
    rows, items, steps = coded_steps(inputs)
    events = inputs.events
    return pd.DataFrame(
        {
            "user": inputs.as_given(inputs.course.students)[events.student[rows]],
            "session": events.session[rows],
            "time": pd.to_datetime(events.time[rows], unit="s", utc=True).tz_convert(inputs.course.timezone),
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
    """Kinds of student, by performance and activity (Bouchet and others).

    events, people, grades, settings: see `help(umplugin)`.
    table: "profiles" or "profile_variables".
    Returns: By default each student's profile, numbered from 1, and the variables behind it.

    >>> found = find_profiles(events, people=people, grades=grades)
    """
    return inputs_of(settings, events=events, people=people, grades=grades).table_of("profiles", table)


def cluster_students(
    variables: pd.DataFrame, *, table: str = "profiles", settings: Changes = None
) -> pd.DataFrame:
    """Profiles by variables of your own.

    settings: see `help(umplugin)`.
    variables: A row of numbers for each student, who is named by `user` or the index.
    table: "profiles" or "profile_variables".
    Returns: As `find_profiles`.

    >>> found = cluster_students(student_totals(events)[["user", "sessions", "minutes"]])
    """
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
    """The patterns that one set of students uses more than another (Bouchet and others).

    events, people, grades, settings: see `help(umplugin)`.
    left, right: The users to compare; `right` is everyone else by default. With neither, the top and bottom
        thirds by grade, the profiles and the groups are compared.
    Returns: A row a pattern, with its use on each side, its tests, and whether pages would show it.

    >>> found = find_differences(events, people=people, grades=grades)
    """
    inputs = inputs_of(settings, events=events, grades=grades, people=people)
    if left is None:
        if right is not None:
            raise InputError("right is given without left. Name the users on the left too.")
        return inputs.table_of("differences", "differences")
    on_left = _chosen(inputs, left)
    on_right = ~on_left if right is None else _chosen(inputs, right)
    if (on_left & on_right).any():
        raise InputError(
            f"{inputs.course.students[on_left & on_right][0]} is in both left and right. Keep one."
        )
    comparison = Comparison("groups", Side(phrase("left"), on_left), Side(phrase("right"), on_right))
    return plain(compare_all(inputs, [comparison]), DIFFERENCES)


def _chosen(inputs: Inputs, users: Iterable[object]) -> np.ndarray:
    students, wanted = inputs.course.students, set(ids_of(users))
    if unknown := wanted - set(students.tolist()):
        raise InputError(
            f"{min(unknown)} is not a student in the frames. Check the id, or list them in people."
        )
    return students.isin(wanted)
