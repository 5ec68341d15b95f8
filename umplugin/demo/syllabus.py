"""The outline that every simulated course follows: its calendar, topics and activities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TIMEZONE = "Europe/Madrid"
LEVELS = ("beginning", "intermediate", "advanced")
TOPICS = ("Collecting data", "Describing data", "Drawing conclusions", "Data & society")
WEEK_TITLES = (
    *("What counts as data", "Surveys and samples", "Cleaning a table"),
    *("Averages and spread", "Charts that work", "Maps"),
    "Holiday",
    *("Chance", "Cause or correlation?", "Forecasts"),
    *("Privacy", "Fair algorithms", "Telling the story"),
)
WEEKS = len(WEEK_TITLES)
HOLIDAY = WEEK_TITLES.index("Holiday")
TEACHING_WEEKS = [week for week in range(WEEKS) if week != HOLIDAY]
# The week whose material is current: in the holiday, still the one before.
CURRENT_WEEK = np.array([week - (week == HOLIDAY) for week in range(WEEKS)])
TOPIC_OF_WEEK = np.array([TEACHING_WEEKS.index(week) // 3 for week in CURRENT_WEEK])

# Local midnights from the first Monday on, so that habits follow the change of the clocks.
MIDNIGHTS = pd.date_range("2025-09-15", periods=7 * WEEKS + 15, tz=TIMEZONE).as_unit("s").asi8
START = int(MIDNIGHTS[0])
END = int(MIDNIGHTS[7 * WEEKS])


def week_start(week: int) -> int:
    return int(MIDNIGHTS[7 * week])


def deadline(week: int) -> int:
    """A minute before midnight on the week's Sunday."""
    return week_start(week + 1) - 60


@dataclass(frozen=True)
class Activity:
    slot: str  # the part that it plays in students' routines
    module: str
    name: str
    week: int | None = None  # None: the general section, used in every week
    tags: tuple[str, ...] = ()
    points: int = 0
    visible: bool = True
    opens_in_week: int | None = None


def _weekly_material(week: int) -> list[Activity]:
    title, topic = WEEK_TITLES[week], TOPICS[TOPIC_OF_WEEK[week]]
    readings = zip(LEVELS, ("First steps", "Worked examples", "Going deeper"), strict=True)
    return [
        Activity("notes", "page", f"Notes: {title}", week, (topic,)),
        Activity("slides", "resource", f"Slides: {title}", week, (topic,)),
        Activity("video", "url", f"Video: {title}", week, (topic,)),
        *(Activity(level, "page", f"{label}: {title}", week, (topic, level)) for level, label in readings),
    ]


ACTIVITIES = (
    Activity("news", "forum", "Announcements"),
    Activity("questions", "forum", "Questions & answers"),
    Activity("team", "forum", "Team room"),
    Activity("guide", "page", "Course guide"),
    Activity("book", "book", "The data handbook"),
    Activity("extra", "resource", 'Style sheet for "p < 0.05" (café edition)'),
    *(activity for week in TEACHING_WEEKS for activity in _weekly_material(week)),
    Activity("quiz", "quiz", "Starting quiz", 0, points=10),
    Activity("quiz", "quiz", "Quiz 1: Collecting data", 2, points=10),
    Activity("quiz", "quiz", "Quiz 2: Describing data", 5, points=10),
    Activity("quiz", "quiz", "Quiz 3: Drawing conclusions", 9, points=10),
    Activity("quiz", "quiz", "Final quiz", 12, points=10),
    Activity("assignment", "assign", "Chart critique", 4, points=20),
    Activity("assignment", "assign", "Project report", 11, points=30),
    Activity("survey", "feedback", "Mid-course survey", 7),
    Activity("unused", "page", "Marking notes", 11, visible=False),
    Activity("unused", "page", "Model answers", 12, opens_in_week=WEEKS),
)

SLOTS = tuple(dict.fromkeys(activity.slot for activity in ACTIVITIES))
NO_ACTIVITY = -1


def _timetable() -> np.ndarray:
    table = np.full((WEEKS, len(SLOTS) + 1), NO_ACTIVITY)
    for position, activity in enumerate(ACTIVITIES):
        weeks = slice(None) if activity.week is None else activity.week
        table[weeks, SLOTS.index(activity.slot)] = position
    return table


# [week, slot] -> position in ACTIVITIES. The last column, slot -1, is the course itself.
TIMETABLE = _timetable()
