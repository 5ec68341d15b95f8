"""Who and what the course holds."""

from umplugin.core.table import Audience, Table

PEOPLE = Table(
    "people",
    "roster",
    ("user", "name", "role", "suspended", "team"),
    "Everyone in the course, with their role (student, staff or other) and first team.",
    audience=Audience.OWNER,
    named=True,
)
MEMBERS = Table(
    "members",
    "roster",
    ("user", "group", "name", "is_team"),
    "Who is in which group.",
    group="group",
    translated=("name",),
)
GROUPS = Table(
    "groups",
    "roster",
    ("group", "name", "is_team"),
    "The groups that have members.",
    exported=False,
    translated=("name",),
)
ITEMS = Table(
    "items",
    "roster",
    ("item", "name", "kind", "section", "url"),
    "The course's activities and chapters, with their sections' names.",
    audience=Audience.ANY_TEACHER,
    translated=("name", "section"),
)
CHOICES = Table(
    "choices",
    "roster",
    ("kind", "id", "name"),
    "The forums, groupings and grade items that the course options offer.",
    exported=False,
    translated=("name",),
)
NOTES = Table("notes", "roster", ("note",), "What the source remarked while reading.", exported=False)
FULL_NAMES = Table(
    "full_names",
    "roster",
    ("user", "name"),
    "The names that privileged viewers get, where they differ from everyone's.",
    exported=False,
)
CLOSED_ITEMS = Table("closed_items", "roster", ("item",), "What no student can open.", exported=False)
BARRED_ITEMS = Table(
    "barred_items",
    "roster",
    ("user", "items"),
    "What a student cannot open though some classmates can.",
    exported=False,
)
HIDDEN_MEMBERS = Table(
    "hidden_members",
    "roster",
    ("user", "group"),
    "Who is in the groups that no page names.",
    group="group",
    exported=False,
)
TRANSLATIONS = Table(
    "translations",
    "roster",
    ("name", "language", "text"),
    "The course's names in other languages.",
    exported=False,
)
OUTCOME_SCALE = Table(
    "outcome_scale",
    "roster",
    ("in_percent", "best"),
    "Whether the outcome is a percentage and, for points, the highest.",
    audience=Audience.ANY_TEACHER,
    grades=True,
    class_columns=("best",),
    exported=False,
)
