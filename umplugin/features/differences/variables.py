"""What a profile is made of: a student's performance and activity."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints
from umplugin.core.phrases import Phrase, phrase
from umplugin.features.differences.codes import code_actions, label


@dataclass(frozen=True)
class Variable:
    """`values` are for people to read; `scaled` is the same on a scale nearer to a bell curve."""

    name: str
    label: Phrase
    unit: Literal["number", "share"]
    values: Floats
    scaled: Floats


def variables_of(inputs: Inputs, active: Ints) -> list[Variable]:
    """For the students numbered in `active`, each of whom has a visit."""
    events, students = inputs.events, len(inputs.course.students)
    sessions = np.bincount(events.student[events.opens], minlength=students)[active].astype(float)
    length = np.bincount(events.student, minlength=students)[active] / sessions
    grade, quiz = inputs.outcome(undated=True)[active], _quiz_scores(inputs)[active]
    return [
        Variable("grade", phrase("grade"), "number", grade, grade),
        Variable("quiz_score", phrase("mean quiz score"), "share", quiz, quiz),
        Variable("sessions", phrase("number of visits"), "number", sessions, np.log(sessions + 1)),
        Variable(
            "actions_per_session", phrase("number of actions in a visit"), "number", length, np.log(length)
        ),
        *_shares(inputs, active),
    ]


def _quiz_scores(inputs: Inputs) -> Floats:
    course = inputs.course
    quizzes = course.items["item"][course.items["kind"] == "quiz"]
    attempts = course.submissions[course.submissions["item"].isin(quizzes)]
    # Sorted, so that rounding in the mean does not depend on the source's order.
    return attempts.sort_values("score").groupby("user")["score"].mean().reindex(course.students).to_numpy()


def _shares(inputs: Inputs, active: Ints) -> list[Variable]:
    """Shares, not counts: counts would all say again how busy the student is."""
    coded, settings = code_actions(inputs), inputs.settings.profiles
    totals = np.bincount(coded.code + 1, minlength=len(coded.names) + 1)[1:]
    students, student = len(inputs.course.students), inputs.events.student
    actions = np.bincount(student[coded.code >= 0], minlength=students)[active]
    variables = []
    for code in np.argsort(-totals, kind="stable")[: min(settings.max_shares, np.count_nonzero(totals))]:
        count = np.bincount(student[coded.code == code], minlength=students)[active]
        prior = settings.prior_actions
        steadied = (count + prior * totals[code] / totals.sum()) / np.maximum(actions + prior, 1)
        words = phrase("share of actions spent %(action)s", action=label(coded.names[code]))
        share = count / np.maximum(actions, 1)
        variables.append(Variable(f"share_{coded.names[code]}", words, "share", share, np.sqrt(steadied)))
    return variables
