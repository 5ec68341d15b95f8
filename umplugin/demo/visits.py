"""When the people of a simulated course come, and what they click."""

import numpy as np
import pandas as pd

from umplugin.demo import syllabus
from umplugin.demo.cohort import TEAMS_A_TUTOR, Cohort
from umplugin.demo.routines import (
    CRAMMER,
    EVENTS,
    FREE_ROUTINES,
    KINDS,
    POST,
    ROUTINE_MIX,
    ROUTINES,
    STAFF,
    STEPS,
)
from umplugin.demo.syllabus import ACTIVITIES, LEVELS, SLOTS, WEEKS

Columns = dict[str, np.ndarray]

_ROUTINE = {name: number for number, name in enumerate(ROUTINES)}
_LENGTH = np.array([len(steps) for steps in ROUTINES.values()])
_FIRST_STEP = np.cumsum(_LENGTH) - _LENGTH
_EVENT = np.array([EVENTS.index(step.event) for step in STEPS])
_SLOT = np.array([SLOTS.index(step.slot) if step.slot else -1 for step in STEPS])
_LEVEL = np.array([LEVELS.index(step.slot) if step.slot in LEVELS else -1 for step in STEPS])
_SECONDS = np.array([step.seconds for step in STEPS])
_CHANCE = np.array([np.broadcast_to(step.chance, len(KINDS)) for step in STEPS])
_FOLLOWS = np.array([step.follows for step in STEPS])
_POSTS_TO_TEAM = np.array([(step.event, step.slot) == (POST, "team") for step in STEPS])
_DUE = [(each.slot, each.week or 0) for each in ACTIVITIES if each.slot in ROUTINES and each.week is not None]
_LONGEST_PAUSE = 1500  # within the usual limit of a session


def _choose(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One column for each row of weights."""
    totals = np.cumsum(weights, axis=1)
    return (totals < rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1)


def _free_visits(cohort: Cohort, activity: float, rng: np.random.Generator) -> Columns:
    has_deadline = np.isin(np.arange(WEEKS), [week for _, week in _DUE])
    rate = np.outer(cohort.trait("visits_a_week") * cohort.diligence, np.linspace(1.1, 0.9, WEEKS))
    rate[cohort.kind == CRAMMER] *= np.where(has_deadline, 1.4, 0.5)
    rate[:, syllabus.HOLIDAY] *= 0.15
    counts = rng.poisson(rate * activity)
    person, week = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), WEEKS)
    choice = _choose(np.array(ROUTINE_MIX)[cohort.kind[person]], rng)
    routine = np.array([_ROUTINE[name] for name in FREE_ROUTINES])[choice]
    behind = np.where(routine == _ROUTINE["revise"], rng.geometric(0.5, len(week)), 0)
    return {
        "person": person,
        "routine": routine,
        "day": 7 * week + _choose(cohort.trait("weekdays")[person], rng),
        "week": syllabus.CURRENT_WEEK[np.maximum(week - behind, 0)],
    }


def _prompted_visit(person: np.ndarray, routine: str, day: np.ndarray, week: int) -> Columns:
    return {
        "person": person,
        "routine": np.full(len(person), _ROUTINE[routine]),
        "day": day,
        "week": np.full(len(person), week),
    }


def _prompted_visits(cohort: Cohort, rng: np.random.Generator) -> list[Columns]:
    teacher = np.array([cohort.teacher])
    visits = [
        _prompted_visit(teacher, "announce", np.array([7 * week]), week) for week in syllabus.TEACHING_WEEKS
    ]
    for routine, week in _DUE:
        person = np.flatnonzero(rng.random(len(cohort.user)) < cohort.trait("hands_in"))
        early = np.minimum(rng.exponential(cohort.trait("days_early")[person]), 6).astype(int)
        if routine == "assignment":
            early -= 2 * (rng.random(len(person)) < 0.1)
        visits.append(_prompted_visit(person, routine, 7 * week + 6 - early, week))
    return visits


def _draw_visits(cohort: Cohort, activity: float, rng: np.random.Generator) -> Columns:
    parts = [_free_visits(cohort, activity, rng), *_prompted_visits(cohort, rng)]
    visits = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    still_here = visits["day"] < cohort.leaves_on_day[visits["person"]]
    visits = {name: values[still_here] for name, values in visits.items()}
    person = visits["person"]
    hour = 7 + (rng.normal(cohort.hour[person], 2.5) - 7) % 16
    visits["start"] = syllabus.MIDNIGHTS[visits["day"]] + (3600 * hour).astype(int)
    rounds = rng.integers(TEAMS_A_TUTOR, size=len(person)) * (cohort.kind[person] == STAFF)
    visits["team"] = np.minimum(cohort.team[person] + rounds, cohort.teams - 1)
    return visits


def draw_clicks(cohort: Cohort, activity: float, until: int, rng: np.random.Generator) -> pd.DataFrame:
    """One row a click, visit after visit. Visits that would end after `until` are left out."""
    visits = _draw_visits(cohort, activity, rng)
    lengths = _LENGTH[visits["routine"]]
    visit = np.repeat(np.arange(len(lengths)), lengths)
    offset = _FIRST_STEP[visits["routine"]] - (np.cumsum(lengths) - lengths)
    step = np.arange(len(visit)) + offset[visit]
    person, week, team = (visits[name][visit] for name in ("person", "week", "team"))

    is_reading = _LEVEL[step] >= 0
    suits = _LEVEL[step] == cohort.expertise[person, syllabus.TOPIC_OF_WEEK[week]]
    chance = _CHANCE[step, cohort.kind[person]] * np.where(is_reading, 0.15 + 0.6 * suits, 1)
    chance[_POSTS_TO_TEAM[step] & (week >= cohort.team_silent_from_week[team])] = 0
    taken = rng.random(len(step)) < chance
    taken = np.where(_FOLLOWS[step], np.roll(taken, 1), taken)

    pause = _SECONDS[step] * cohort.pace[person] * rng.lognormal(0, 0.6, len(step))
    pause *= np.where(is_reading, np.where(suits, 3.5, 0.3), 1)
    pause = np.minimum(np.ceil(pause), _LONGEST_PAUSE).astype(int) * taken
    elapsed = np.cumsum(pause) - pause
    last = np.cumsum(lengths) - 1
    time = elapsed + (visits["start"] - elapsed[last - lengths + 1])[visit]
    taken &= (time[last] < until)[visit]

    clicks = {
        "visit": visit,
        "person": person,
        "week": week,
        "team": team,
        "time": time,
        "event": _EVENT[step],
        "activity": syllabus.TIMETABLE[week, _SLOT[step]],
    }
    return pd.DataFrame({name: values[taken] for name, values in clicks.items()})
