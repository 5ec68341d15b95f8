"""Who and what the course holds."""

from umplugin.tables.table import Audience, Table

PEOPLE = Table(
    "people",
    "roster",
    ("user", "name", "role", "suspended", "team"),
    "Everyone in the course, with their role (student, staff or other) and first team.",
    people=("user",),
    audience=Audience.OWNER,
    named=True,
)
MEMBERS = Table(
    "members",
    "roster",
    ("user", "group", "name", "is_team"),
    "Who is in which group.",
    people=("user",),
    group="group",
)
GROUPS = Table(
    "groups",
    "roster",
    ("group", "name", "is_team"),
    "The groups that have members.",
    exported=False,
)
ITEMS = Table(
    "items",
    "roster",
    ("item", "name", "kind", "section", "url"),
    "The course's activities and chapters, with their sections' names.",
    audience=Audience.ANY_TEACHER,
)
CHOICES = Table(
    "choices",
    "roster",
    ("kind", "id", "name"),
    "The forums, groupings and grade items that the course options offer.",
    exported=False,
)
NOTES = Table("notes", "roster", ("note",), "What the source remarked while reading.", exported=False)
FULL_NAMES = Table(
    "full_names",
    "roster",
    ("user", "name"),
    "The names that privileged viewers get, where they differ from everyone's.",
    people=("user",),
    exported=False,
)
CLOSED_ITEMS = Table("closed_items", "roster", ("item",), "What no student can open.", exported=False)
BARRED_ITEMS = Table(
    "barred_items",
    "roster",
    ("user", "items"),
    "What a student cannot open though some classmates can.",
    people=("user",),
    exported=False,
)
