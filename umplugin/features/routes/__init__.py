"""Patterns, routes and expected paths. Sequences are made of stops: activities, or kinds of action."""

from umplugin.core.catalogue import Analysis
from umplugin.core.entries import EntryKind
from umplugin.core.table import Audience, Table, facts
from umplugin.features.routes.settings import Paths, PatternSettings

# Typed entries of this kind have a path's name for their key, and its expression for their value.
PATH_ENTRY = EntryKind("path", str)

PATTERNS = Table(
    "patterns",
    "patterns",
    ("pattern", "students", "support", "length"),
    "Frequent sequences that no other frequent one contains, with the students who have each in a session.",
    translated=("pattern",),
)
PATTERN_LIMITS = Table(
    "pattern_limits",
    "patterns",
    ("min_students", "min_support", "max_length", "patterns"),
    "The minimum support and the length limit that the patterns were mined with.",
)
ROUTES = Table(
    "routes",
    "patterns",
    ("route", "stops"),
    "The varied routes that a teacher is shown.",
    audience=Audience.ANY_TEACHER,
    exported=False,
)
ROUTE_STUDENTS = Table(
    "route_students",
    "patterns",
    ("user", "route", "pattern"),
    "Who takes each of the routes that a teacher is shown.",
    translated=("pattern",),
)
STUDENT_MOVES = facts(
    "student_moves",
    "patterns",
    ("source", "target", "times"),
    "How often each student made each of the commonest moves.",
)
TRANSITIONS = Table(
    "transitions",
    "patterns",
    ("source", "target", "count", "students"),
    "The commonest moves from one activity straight to the next.",
    summed_from=STUDENT_MOVES,
)
STUDENT_ITEMS = facts(
    "student_items",
    "patterns",
    ("item", "opened"),
    "The material that each student has opened (1) or cannot open (0).",
)
MATERIAL = Table(
    "material",
    "patterns",
    ("item", "name", "opened", "students", "share"),
    "Of the students who can open each piece of material, how many have. "
    "An export adds how many liked it and skimmed it.",
    summed_from=STUDENT_ITEMS,
)
MATERIAL_ITEMS = Table(
    "material_items",
    "patterns",
    ("item", "name", "parent", "url"),
    "The material in the sections that the class has reached.",
    audience=Audience.ANY_TEACHER,
    exported=False,
    translated=("name",),
)
STOPS = Table(
    "stops",
    "stops",
    ("id", "name", "label", "url"),
    "The stops. Other tables know each by its row; labels tell apart those that share a name.",
    audience=Audience.ANY_TEACHER,
    exported=False,
    translated=("label",),
)
PATHS = Table(
    "paths",
    "paths",
    (
        "name",
        "strict_students",
        "weak_students",
        "pattern_support",
        "strict_pattern_support",
        "eventual_students",
        "origin",
        "expression",
        "problems",
    ),
    "Each expected path: who follows it without a break, with detours, or over several sessions.",
)
PATH_STEPS = Table(
    "path_steps",
    "paths",
    ("name", "origin", "expression", "steps", "problems"),
    "Each expected path with the steps of its funnel.",
    audience=Audience.ANY_TEACHER,
    exported=False,
    translated=("steps",),
)
PATH_STUDENTS = Table(
    "path_students",
    "paths",
    ("user", "name", "steps", "strict_steps", "weak_steps", "eventual_steps", "went"),
    "How many steps of each path each student completes, and what they opened instead of the next.",
    translated=("went",),
)
FUNNELS = Table(
    "funnels",
    "paths",
    ("name", "step", "activity", "strict_students", "weak_students", "eventual_students", "left", "went"),
    "Who completes each step of each path, how many leave just before it, and where most of those go.",
    summed_from=PATH_STUDENTS,
)
UNEXPLAINED = Table(
    "unexplained",
    "paths",
    PATTERNS.columns,
    "The patterns that no expected path explains.",
    translated=("pattern",),
)
STRAY_ROUTES = Table(
    "stray_routes",
    "paths",
    ROUTES.columns,
    "Varied routes that no expected path explains.",
    audience=Audience.ANY_TEACHER,
    exported=False,
)
STRAY_ROUTE_STUDENTS = Table(
    "stray_route_students",
    "paths",
    ROUTE_STUDENTS.columns,
    "Who takes each of the routes that no expected path explains.",
)

ANALYSES = (
    Analysis("stops", "stops", always=True),
    Analysis("patterns", "patterns"),
    Analysis("paths", "paths", reads=(PATH_ENTRY,)),
)
SETTINGS = {"paths": Paths, "patterns": PatternSettings}
FUNCTIONS = ("find_patterns", "match_paths", "mine_sequences")
