"""What students like to read, what they know, and what each might open next."""

from umplugin.core.entries import EntryKind
from umplugin.core.table import Analysis, Audience
from umplugin.features.reading.settings import PreferenceSettings, RecommendationSettings
from umplugin.features.work import JOINED

LEVELS = ("beginning", "intermediate", "advanced")
# Each indicator, with the count that it is drawn from.
INDICATORS = {"read_long": "seconds", "scrolled": "scrolls", "saved": "saves", "discussed": "mentions"}

# Kinds of typed entry, keyed by item. A rating is 1 to 5. Signals hold the totals `seconds`, `scrolls` and
# `prints`, and the times `since` and `until` that they cover.
RATING = EntryKind("rating", int)
SIGNALS = EntryKind("signals", dict[str, int], at_once=False)

_preferences = Analysis("preferences", "preferences", reads=(RATING, SIGNALS))
_recommendations = Analysis("recommendations", "recommendations", needs=("preferences",), reads=(JOINED,))

PREFERENCES = _preferences.export(
    "preferences: user item name seconds scrolls saves mentions read_long scrolled saved discussed rating "
    "preference",
    "Each page that a student opened: the counts, the indicators (1, 0, or empty for unobserved), "
    "their rating, and the preference from 0 to 1 (the prior, where nothing was observed).",
    audience=Audience.OWNER,
    outline_names=("name",),
    translated=("name",),
)
PREFERENCE_MODEL = _preferences.export(
    "preference_model: indicator threshold prior if_liked if_not_liked fitted",
    "The parameters of the fusion, and whether they were fitted to ratings.",
    audience=Audience.EVERYONE,
    class_columns=("threshold", "prior", "if_liked", "if_not_liked"),
)
MATERIAL = _preferences.export(
    "reading_material: item name url level",
    "The reading material in course order, with its level.",
    audience=Audience.ANY_TEACHER,
    translated=("name",),
)
TOPICS = _preferences.export(
    "topics: topic parent name items",
    "The topic tree, with the material under each topic.",
    audience=Audience.ANY_TEACHER,
    translated=("topic", "parent", "name"),
    heading=("topic", "items"),
)
EXPERTISE = _preferences.export(
    "expertise: user topic pages preference level beginning intermediate advanced",
    "Each topic that a student read in: pages opened, mean preference, their level, "
    "and the mean preference for each level's pages.",
    audience=Audience.OWNER,
    outline_names=("topic",),
    translated=("topic",),
)
RECEPTION = _preferences.table(
    "reception: user item liked skimmed",
    "Whether each student liked or skimmed some material, where that was measured.",
    facts=True,
)
RECOMMENDATIONS = _recommendations.export(
    "recommendations: user rank item reason name url",
    "What each student might open next, and why.",
    openable="item",
    audience=Audience.OWNER,
    translated=("name",),
)

SETTINGS = {"preferences": PreferenceSettings, "recommendations": RecommendationSettings}
FUNCTIONS = (
    "evaluate_recommendations",
    "fuse_indicators",
    "infer_preferences",
    "predict_preferences",
    "recommend",
)
