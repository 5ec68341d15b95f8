"""The kinds of simulated student, and the routines that their visits follow."""

from dataclasses import dataclass

from umplugin.demo.syllabus import LEVELS


@dataclass(frozen=True)
class Kind:
    name: str
    share: float
    visits_a_week: float
    pace: float  # multiplies every pause
    ability: float  # the share of the marks that they tend to get
    hands_in: float  # the chance of doing each quiz and assignment
    days_early: float
    hour: float
    weekdays: tuple[float, ...]


_STEADY = (5, 5, 5, 4, 3, 1, 2)
KINDS = (
    Kind("collaborator", 0.27, 6.9, 1.0, 0.80, 0.99, 2.5, 15, _STEADY),
    Kind("reader", 0.30, 5.4, 1.9, 0.73, 0.97, 2.0, 12, _STEADY),
    Kind("crammer", 0.29, 3.0, 0.3, 0.55, 0.88, 0.4, 20, (1, 1, 1, 1, 2, 4, 8)),
    Kind("drifter", 0.14, 2.6, 0.6, 0.45, 0.70, 0.7, 18, (2, 2, 2, 2, 2, 2, 3)),
    Kind("staff", 0.0, 4.0, 0.7, 0.0, 0.0, 0.0, 11, (4, 4, 4, 4, 4, 0, 0)),
)
CRAMMER, DRIFTER, STAFF = 2, 3, 4


@dataclass(frozen=True)
class Step:
    event: str  # component and class, as in "mod_page:course_module_viewed"
    slot: str | None  # None: the course itself
    seconds: float  # the usual pause after it
    chance: float | tuple[float, ...] = 1.0  # for all, or for each of KINDS
    follows: bool = False  # happens exactly when the step before does


def _view(module: str, slot: str, seconds: float, chance: float | tuple[float, ...] = 1.0) -> Step:
    return Step(f"mod_{module}:course_module_viewed", slot, seconds, chance)


def _then(event: str, slot: str, seconds: float) -> Step:
    return Step(event, slot, seconds, follows=True)


def _forum(slot: str, posting: tuple[float, ...]) -> list[Step]:
    return [
        _view("forum", slot, 12),
        Step(READ_THREAD, slot, 45, (0.9, 0.8, 0.6, 0.6, 1)),
        Step(READ_THREAD, slot, 120, (0.7, 0.4, 0.2, 0.2, 0.7)),
        Step(POST, slot, 0, posting),
        _then(POST_ECHO, slot, 20),
    ]


LOG_IN = "core:user_loggedin"
POST, START_THREAD = "mod_forum:post_created", "mod_forum:discussion_created"
POST_ECHO, READ_THREAD = "mod_forum:assessable_uploaded", "mod_forum:discussion_viewed"
READ_CHAPTER = "mod_book:chapter_viewed"
START_QUIZ, FINISH_QUIZ = "mod_quiz:attempt_started", "mod_quiz:attempt_submitted"
HAND_IN = "mod_assign:assessable_submitted"
GRADED = "core:user_graded"

_HOME = Step("core:course_viewed", None, 10)
_ARRIVE = [Step(LOG_IN, None, 5, 0.4), _HOME]
_GRADES = Step("gradereport_user:grade_report_viewed", None, 25, (0.15, 0.1, 0.5, 0.2, 0))
_READINGS = [_view("page", level, 70) for level in LEVELS]  # chance and pause follow expertise
_BOOK = [_view("book", "book", 1, (0.45, 0.85, 0.1, 0.15, 0)), _then(READ_CHAPTER, "book", 130)]

ROUTINES = {
    "study": [
        *_ARRIVE,
        _view("page", "guide", 60, 0.06),
        _view("page", "notes", 150, (0.85, 0.95, 0.4, 0.6, 0.5)),
        _view("resource", "slides", 60, (0.7, 0.6, 0.9, 0.5, 0.3)),
        _view("url", "video", 200, (0.45, 0.3, 0.4, 0.5, 0)),
        *_BOOK,
        Step("core:course_viewed", None, 8, 0.5),
        *_READINGS,
        _view("resource", "extra", 40, 0.004),
        Step("core:course_viewed", None, 8, 0.6),
    ],
    "revise": [
        *_ARRIVE,
        _GRADES,
        _view("resource", "slides", 40, (0.5, 0.4, 0.95, 0.6, 0)),
        *_READINGS,
        _view("page", "notes", 90, (0.6, 0.8, 0.4, 0.3, 0)),
        *_BOOK,
    ],
    "ask": [
        *_ARRIVE,
        _view("forum", "news", 20, 0.3),
        _view("page", "notes", 100, (0.5, 0.5, 0.1, 0.1, 0)),
        *_forum("questions", (0.35, 0.1, 0.08, 0.06, 0.7)),
    ],
    "team": [*_ARRIVE, *_forum("team", (0.55, 0.35, 0.3, 0.2, 0.2)), _GRADES],
    "quiz": [
        *_ARRIVE,
        _view("page", "notes", 200, (0.7, 0.85, 0.05, 0.1, 0)),
        _view("quiz", "quiz", 12),
        Step(START_QUIZ, "quiz", 1),
        Step("mod_quiz:attempt_viewed", "quiz", 240),
        _view("resource", "slides", 30, (0.05, 0.03, 0.8, 0.4, 0)),
        Step("mod_quiz:attempt_viewed", "quiz", 200),
        Step("mod_quiz:attempt_summary_viewed", "quiz", 10),
        Step(FINISH_QUIZ, "quiz", 2),
        Step("mod_quiz:attempt_reviewed", "quiz", 100, (0.9, 0.95, 0.3, 0.3, 0)),
        _GRADES,
    ],
    "assignment": [
        *_ARRIVE,
        _view("assign", "assignment", 0),
        Step("mod_assign:submission_status_viewed", "assignment", 40),
        Step("mod_assign:submission_form_viewed", "assignment", 180),
        Step("assignsubmission_file:assessable_uploaded", "assignment", 0),
        Step(HAND_IN, "assignment", 5),
    ],
    "survey": [*_ARRIVE, Step("mod_feedback:response_submitted", "survey", 5, 0.7)],
    "announce": [*_ARRIVE, Step(POST, "news", 0), _then(POST_ECHO, "news", 5)],
}

# How each of KINDS divides the visits that no deadline prompts.
FREE_ROUTINES = ("study", "revise", "ask", "team")
ROUTINE_MIX = (
    (0.36, 0.10, 0.24, 0.30),
    (0.56, 0.24, 0.10, 0.10),
    (0.36, 0.40, 0.08, 0.16),
    (0.55, 0.20, 0.12, 0.13),
    (0.10, 0.00, 0.55, 0.35),
)

STEPS = [step for steps in ROUTINES.values() for step in steps]
EVENTS = tuple(dict.fromkeys([*(step.event for step in STEPS), START_THREAD, GRADED]))
