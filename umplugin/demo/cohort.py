"""The people of one simulated course, with the traits that drive what they do."""

from dataclasses import dataclass

import numpy as np

from umplugin.demo.routines import DRIFTER, KINDS, STAFF
from umplugin.demo.syllabus import LEVELS, TOPICS, WEEKS

TEAM_SIZE = 5
TEAMS_A_TUTOR = 4


def tutors_needed(students: int) -> int:
    return -(-students // (TEAM_SIZE * TEAMS_A_TUTOR))


@dataclass(frozen=True)
class Cohort:
    """Arrays with one entry a person: the students, then the tutors, then the teacher."""

    students: int
    user: np.ndarray
    kind: np.ndarray
    team: np.ndarray  # a tutor's first team
    diligence: np.ndarray
    pace: np.ndarray
    ability: np.ndarray
    hour: np.ndarray
    leaves_on_day: np.ndarray
    expertise: np.ndarray  # [person, topic] -> position in LEVELS
    team_silent_from_week: np.ndarray  # one entry a team

    @property
    def teams(self) -> int:
        return len(self.team_silent_from_week)

    @property
    def teacher(self) -> int:
        return len(self.user) - 1

    def trait(self, name: str) -> np.ndarray:
        """A field of each person's Kind."""
        return _trait(self.kind, name)


def _trait(kind: np.ndarray, name: str) -> np.ndarray:
    return np.array([getattr(each, name) for each in KINDS])[kind]


def draw_cohort(students: np.ndarray, staff: np.ndarray, rng: np.random.Generator) -> Cohort:
    count, size = len(students), len(students) + len(staff)
    # Exact shares, so that a small class has every kind too.
    shares = np.cumsum([each.share for each in KINDS])
    kind = np.searchsorted(shares, (rng.permutation(count) + 0.5) / max(count, 1))
    kind = np.append(kind, np.full(len(staff), STAFF))
    teams = max(-(-count // TEAM_SIZE), 1)
    staff_team = np.arange(len(staff)) * TEAMS_A_TUTOR % teams
    background = rng.integers(len(LEVELS), size=(size, 1))
    elsewhere = rng.integers(len(LEVELS), size=(size, len(TOPICS)))
    expertise = np.where(rng.random(elsewhere.shape) < 0.5, background, elsewhere)
    diligence = rng.lognormal(0, 0.22, size)
    ability = _trait(kind, "ability") + 0.04 * (expertise.mean(axis=1) - 1)
    ability += 0.15 * np.log(diligence) + rng.normal(0, 0.06, size)
    drifts_off = np.where(rng.random(size) < 0.12, 0, rng.integers(14, 7 * WEEKS - 14, size))
    return Cohort(
        students=count,
        user=np.append(students, staff),
        kind=kind,
        team=np.append(rng.permutation(count) % teams, staff_team),
        diligence=diligence,
        pace=_trait(kind, "pace") * rng.lognormal(0, 0.15, size),
        ability=ability,
        hour=_trait(kind, "hour") + rng.normal(0, 1.5, size),
        leaves_on_day=np.where(kind == DRIFTER, drifts_off, 8 * WEEKS),
        expertise=expertise,
        team_silent_from_week=np.where(rng.random(teams) < 0.2, rng.integers(4, 9, teams), WEEKS),
    )
