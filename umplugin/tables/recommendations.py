"""Tables of preferences, topics and recommendations."""

from umplugin.tables.table import Audience, Table

LEVELS = ("beginning", "intermediate", "advanced")
# Each indicator, with the count that it is drawn from.
INDICATORS = {"read_long": "seconds", "scrolled": "scrolls", "saved": "saves", "discussed": "mentions"}
# Kinds of typed entry, keyed by item. A rating is 1 to 5. Signals hold the totals `seconds`, `scrolls` and
# `prints`, and the times `since` and `until` that they cover.
RATING = "rating"
SIGNALS = "signals"

PREFERENCES = Table(
    "preferences",
    "preferences",
    ("user", "item", "name", *INDICATORS.values(), *INDICATORS, "rating", "preference"),
    "Each page that a student opened: the counts, the indicators (1, 0, or empty for unobserved), "
    "their rating, and the preference from 0 to 1 (the prior, where nothing was observed).",
    people=("user",),
    audience=Audience.OWNER,
    outline_names=("name",),
    translated=("name",),
)
PREFERENCE_MODEL = Table(
    "preference_model",
    "preferences",
    ("indicator", "threshold", "prior", "if_liked", "if_not_liked", "fitted"),
    "The parameters of the fusion, and whether they were fitted to ratings.",
    audience=Audience.EVERYONE,
    class_columns=("threshold", "prior", "if_liked", "if_not_liked"),
)
MATERIAL = Table(
    "reading_material",
    "preferences",
    ("item", "name", "url", "level"),
    "The reading material in course order, with its level.",
    audience=Audience.ANY_TEACHER,
    translated=("name",),
)
TOPICS = Table(
    "topics",
    "preferences",
    ("topic", "parent", "name", "items"),
    "The topic tree, with the material under each topic.",
    audience=Audience.ANY_TEACHER,
    translated=("topic", "parent", "name"),
)
EXPERTISE = Table(
    "expertise",
    "preferences",
    ("user", "topic", "pages", "preference", "level", *LEVELS),
    "Each topic that a student read in: pages opened, mean preference, their level, "
    "and the mean preference for each level's pages.",
    people=("user",),
    audience=Audience.OWNER,
    outline_names=("topic",),
    translated=("topic",),
)
RECEPTION = Table(
    "reception",
    "preferences",
    ("user", "liked", "skimmed"),
    "For each student, the material that they liked, and that they skimmed.",
    people=("user",),
    exported=False,
)
RECOMMENDATIONS = Table(
    "recommendations",
    "recommendations",
    ("user", "rank", "item", "reason", "name", "url"),
    "What each student might open next, and why.",
    people=("user",),
    audience=Audience.OWNER,
    translated=("name",),
)
