"""The attention list."""

import pandas as pd

from umplugin.analysis.frames import Changes, Frame, Moment, inputs_of


def attention_list(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    posts: Frame = None,
    submissions: Frame = None,
    deadlines: Frame = None,
    as_of: Moment | None = None,
    settings: Changes = None,
) -> pd.DataFrame:
    """Who may need the teacher. `people` adds those who never came.

    events, people, posts, submissions, deadlines, settings: see `help(umplugin)`.
    as_of: The time to judge at; by default that of the last event.
    Returns: Every student by rank, with the reasons of those who are flagged.

    >>> found = attention_list(events, people=people, posts=posts)
    """
    inputs = inputs_of(
        settings,
        as_of,
        events=events,
        people=people,
        posts=posts,
        submissions=submissions,
        deadlines=deadlines,
    )
    return inputs.table_of("attention", "attention").drop(columns="habit_reason")
