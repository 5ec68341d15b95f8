"""Profiles and differing patterns. All of them can rest on grades or quiz scores."""

from umplugin.core.entries import PROMPT
from umplugin.core.table import Analysis
from umplugin.features.differences.settings import DifferenceSettings, ProfileSettings

_profiles = Analysis("profiles", "profiles", reads=("options.outcome",), daily=True)
_differences = Analysis(
    "differences", "patterns", needs=("profiles",), reads=("options.outcome", PROMPT), daily=True
)

PROFILES = _profiles.export(
    "profiles: user profile",
    "Each active student's profile, with a further column for each variable behind it.",
    grades=True,
)
PROFILE_VARIABLES = _profiles.export(
    "profile_variables: variable label unit f p explained means deviations",
    "How well each variable tells the profiles apart (ANOVA), with each profile's mean, "
    "and its distance from the class in standard deviations.",
    grades=True,
)
DIFFERENCES = _differences.export(
    "differences: comparison pattern category i_support_left i_support_right p q s_support_left "
    "s_support_right per_100_left per_100_right p_per_100 q_per_100 q_per_place session_position "
    "course_position shown",
    "Every pattern whose use differs between the two sides of a comparison, and whether pages show it.",
    grades=True,
)
COMPARISONS = _differences.table(
    "comparisons: comparison kind groups left right students_left students_right actions_left actions_right "
    "min_s_support tested highlights",
    "Each comparison, with the patterns that pages show.",
    grades=True,
    translated=("left", "right"),
)

SETTINGS = {"profiles": ProfileSettings, "differences": DifferenceSettings}
FUNCTIONS = ("cluster_students", "code_actions", "find_differences", "find_profiles")
