"""Tasks and hand-ins."""

import pandas as pd

from umplugin.analysis.frames import Changes, Frame, Moment, inputs_of


def work_states(
    submissions: pd.DataFrame,
    *,
    deadlines: Frame = None,
    people: Frame = None,
    as_of: Moment | None = None,
    table: str = "work",
    settings: Changes = None,
) -> pd.DataFrame:
    """Who has handed in what. `people` adds those who have handed in nothing.

    submissions, deadlines, people, settings: see `help(umplugin)`.
    as_of: The time to judge at; by default that of the last hand-in.
    table: "work", or "tasks" for one row a task.

    Returns: Each student's state in each task, with its times and mark.

    >>> found = work_states(events[events["action"] == "submit"], people=people)
    """
    inputs = inputs_of(settings, as_of, submissions=submissions, deadlines=deadlines, people=people)
    return inputs.table_of("work", table)
