"""Patterns, routes and expected paths. Sequences are made of stops: activities, or kinds of action."""

from umplugin.core.entries import EntryKind
from umplugin.core.table import Analysis, Audience
from umplugin.features.routes.settings import Paths, PatternSettings

# Typed entries of this kind have a path's name for their key, and its expression for their value.
PATH_ENTRY = EntryKind("path", str)
# The `name` and `expression` of the one that was removed last.
REMOVED_PATH = EntryKind("removed_path", dict[str, str])
# A student's letter for each stage.
BEEN, NOT_BEEN, BARRED = "x. "

_stops = Analysis("stops", "stops", always=True)
_patterns = Analysis("patterns", "patterns")
_paths = Analysis("paths", "paths", reads=(PATH_ENTRY,))

PATTERNS = _patterns.export(
    "patterns: pattern students support length",
    "Frequent sequences that no other frequent one contains, with the students who have each in a session.",
    translated=("pattern",),
)
PATTERN_LIMITS = _patterns.export(
    "pattern_limits: min_students min_support max_length patterns",
    "The minimum support and the length limit that the patterns were mined with.",
)
ROUTES = _patterns.table(
    "routes: route stops reason",
    "The routes that a teacher is shown, and why each surprises.",
    audience=Audience.ANY_TEACHER,
)
ROUTE_STUDENTS = _patterns.export(
    "route_students: user route pattern",
    "Who takes each of the routes that a teacher is shown.",
    translated=("pattern",),
)
STUDENT_MOVES = _patterns.table(
    "student_moves: user source target times",
    "How often each student made each of the commonest moves.",
    facts=True,
)
TRANSITIONS = _patterns.export(
    "transitions: source target count students",
    "The commonest moves from one activity straight to the next.",
    summed_from=STUDENT_MOVES,
)
STUDENT_ITEMS = _patterns.table(
    "student_items: user item opened",
    "The material that each student has opened (1) or cannot open (0).",
    facts=True,
)
MATERIAL = _patterns.export(
    "material: item name opened students share",
    "Of the students who can open each piece of material, how many have. "
    "An export adds how many liked it and skimmed it, where that was measured, and of how "
    "many readers it was.",
    summed_from=STUDENT_ITEMS,
)
MATERIAL_ITEMS = _patterns.table(
    "material_items: item name parent url new",
    "The material in the sections that the class has reached.",
    audience=Audience.ANY_TEACHER,
    translated=("name",),
)
STAGES = _patterns.table(
    "stages: name settled",
    "The sections, or periods, that the class has come to, and whether it has had time for each.",
    audience=Audience.ANY_TEACHER,
    translated=("name",),
)
STUDENT_STAGES = _patterns.table(
    "student_stages: user stages", "The stages in which each student has opened something."
)
PROGRESS = _patterns.export(
    "progress: stage name students this_far skipped stopped settled",
    "For each section or period: who has been there or further, who of those passed it by, "
    "and who got as far as the one before and no further.",
    summed_from=STUDENT_STAGES,
)
STOPS = _stops.table(
    "stops: id name label url",
    "The stops. Other tables know each by its row; labels tell apart those that share a name.",
    audience=Audience.ANY_TEACHER,
    translated=("label",),
)
PATHS = _paths.export(
    "paths: name strict_students weak_students pattern_support strict_pattern_support eventual_students "
    "origin expression problems",
    "Each expected path: who follows it without a break, with detours, or over several sessions.",
)
PATH_STEPS = _paths.table(
    "path_steps: name origin expression steps problems due",
    "Each expected path with the steps of its funnel, and whether each is due.",
    audience=Audience.ANY_TEACHER,
    translated=("steps",),
)
PATH_STUDENTS = _paths.export(
    "path_students: user name steps strict_steps weak_steps eventual_steps went",
    "How many steps of each path each student completes, and what they opened instead of the next.",
    translated=("went",),
)
FUNNELS = _paths.export(
    "funnels: name step activity strict_students weak_students eventual_students left went",
    "Who completes each step of each path, how many leave just before it, and where most of those go.",
    summed_from=PATH_STUDENTS,
)
UNEXPLAINED = _paths.export(
    "unexplained: pattern students support length",
    "The patterns that no expected path explains.",
    translated=("pattern",),
)
STRAY_ROUTES = _paths.table(
    "stray_routes: route stops",
    "Varied routes that no expected path explains.",
    audience=Audience.ANY_TEACHER,
)
STRAY_ROUTE_STUDENTS = _paths.export(
    "stray_route_students: user route pattern", "Who takes each of the routes that no expected path explains."
)

SETTINGS = {"paths": Paths, "patterns": PatternSettings}
FUNCTIONS = ("find_patterns", "match_paths", "mine_sequences", "transition_matrix")
