"""The collaboration model, teams and the reply network."""

from umplugin.tables.table import Audience, Table

INDICATORS = (
    *("n_thrd", "m_thrd", "v_thrd", "l_thrd", "n_reply_thrd", "m_reply_thrd"),
    *("n_msg", "m_msg", "v_msg", "l_msg", "n_reply_msg", "m_reply_msg"),
)
COUNTS = ("n_thrd", "n_msg", "n_reply_thrd", "n_reply_msg")
LEVELS = ("low", "medium", "high")

# For teachers only, since each metric is scaled by one classmate's figure.
COLLABORATION = Table(
    "collaboration",
    "collaboration",
    ("user", *INDICATORS, "metric_1", "metric_2", "metric_3", "grade", "level", "name"),
    "The twelve forum indicators, the three metrics, the collaboration grade and the level.",
    people=("user",),
    named=True,
    class_columns=("metric_1", "metric_2", "metric_3"),
)
ASSESSMENT = Table(
    "assessment",
    "collaboration",
    ("user", *INDICATORS, "posting_days", "grade", "level", "weakest", "most_post"),
    "What a student may know of their own collaboration.",
    people=("user",),
    audience=Audience.OWNER,
    exported=False,
)
WEEKLY = Table(
    "weekly",
    "collaboration",
    ("user", "week", *COUNTS),
    "The four forum counts in each week that has any, by the week's Monday.",
    people=("user",),
    audience=Audience.OWNER,
)
PERIOD = Table(
    "forum_period",
    "collaboration",
    ("first_day", "last_day", "typical"),
    "The forum period and, in a large enough class, the median counts of the students who post.",
    audience=Audience.EVERYONE,
    exported=False,
    class_columns=("typical",),
)
LEVEL_SIZES = Table(
    "levels",
    "collaboration",
    ("level", "students", "changed"),
    "The size of each level, and how many of its students are there by their grade and not "
    "by their EM cluster.",
)
TEAMS = Table(
    "teams",
    "collaboration",
    (
        "team",
        "name",
        "students",
        "posters",
        *COUNTS,
        "top_share",
        "balance",
        "last_post",
        "silent",
        "lopsided",
    ),
    "Each team's forum totals (in its own discussions, where teams have them), its busiest "
    "member's share, and its balance (1 is even).",
    group="team",
    times=("last_post",),
    translated=("name",),
)
TEAM_WEEKS = Table(
    "team_weeks",
    "collaboration",
    ("user", "team", "week", "n_msg"),
    "Where teams have discussions of their own, each member's posts in them, by the week's Monday.",
    people=("user",),
    exported=False,
)
ARMS = Table(
    "arms",
    "collaboration",
    ("arm", "teams", "students", "before", "after", "grade", "outcome", "p"),
    "For each kind of student block, posts a student a week before and after teams were given it.",
    grade_columns=("outcome",),
)
REPLIES = Table(
    "replies",
    "network",
    ("sender", "receiver", "count"),
    "Who replied to whom, without self-replies.",
    people=("sender", "receiver"),
)
NETWORK = Table("network", "network", ("measure", "value"), "Measures of the whole reply network.")
POSITIONS = Table(
    "positions",
    "network",
    ("user", "name", "role", "out_degree", "in_degree", "betweenness", "isolated"),
    "Each person's place in the reply network.",
    people=("user",),
    named=True,
    class_columns=("betweenness",),
)
