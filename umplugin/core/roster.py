"""Who and what the course holds."""

from umplugin.core.table import Analysis, Audience

ROSTER = Analysis("roster", "tables", reads=("options.grouping", "options.outcome"), always=True)

PEOPLE = ROSTER.export(
    "people: user name role suspended team",
    "Everyone in the course, with their role (student, staff or other) and first team.",
    audience=Audience.OWNER,
    named=True,
)
MEMBERS = ROSTER.export(
    "members: user group name is_team", "Who is in which group.", group="group", translated=("name",)
)
GROUPS = ROSTER.table("groups: group name is_team", "The groups that have members.", translated=("name",))
ITEMS = ROSTER.export(
    "items: item name kind section url",
    "The course's activities and chapters, with their sections' names.",
    audience=Audience.ANY_TEACHER,
    translated=("name", "section"),
)
CHOICES = ROSTER.table(
    "choices: kind id name",
    "The forums, groupings and grade items that the course options offer.",
    translated=("name",),
)
NOTES = ROSTER.table("notes: note", "What the source remarked while reading.")
FULL_NAMES = ROSTER.table(
    "full_names: user name", "The names that privileged viewers get, where they differ from everyone's."
)
NAMESAKES = ROSTER.table(
    "namesakes: user mark", "What tells students of one name apart.", translated=("mark",)
)
CLOSED_ITEMS = ROSTER.table("closed_items: item", "What no student can open.")
BARRED_ITEMS = ROSTER.table(
    "barred_items: user items", "What a student cannot open though some classmates can."
)
HIDDEN_MEMBERS = ROSTER.table(
    "hidden_members: user group", "Who is in the groups that no page names.", group="group"
)
TRANSLATIONS = ROSTER.table("translations: name language text", "The course's names in other languages.")
OUTCOME_SCALE = ROSTER.table(
    "outcome_scale: in_percent best",
    "Whether the outcome is a percentage and, for points, the highest.",
    audience=Audience.ANY_TEACHER,
    grades=True,
    class_columns=("best",),
)
