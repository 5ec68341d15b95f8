"""Learning analytics for Moodle. The names below load on first use, so that commands start quickly."""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "api.collaboration": ("collaboration_model", "network_measures", "student_totals"),
    "api.sample": ("sample_tables",),
    "api.routes": ("find_patterns", "match_paths", "mine_sequences"),
    "api.differences": ("cluster_students", "code_actions", "find_differences", "find_profiles"),
    "api.habits": (
        *("HabitClassifier", "attention_list", "behaviour_features", "evaluate_behaviours", "find_rules"),
    ),
    "api.recommendations": (
        *("evaluate_recommendations", "fuse_indicators", "infer_preferences"),
        *("predict_preferences", "recommend"),
    ),
    "mining.habits.estimators": ("GeneticKMeans", "RuleClassifier"),
    "errors": ("InputError",),
    "phrases": ("Unavailable",),
    "settings": ("Settings",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
