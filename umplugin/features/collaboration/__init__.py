"""How students collaborate: levels, teams, the reply network, and a teacher's own judgement."""

from umplugin.core.entries import EntryKind
from umplugin.core.table import Analysis, Audience
from umplugin.features.collaboration.settings import CalibrationSettings, CollaborationSettings

INDICATORS = (
    *("n_thrd", "m_thrd", "v_thrd", "l_thrd", "n_reply_thrd", "m_reply_thrd"),
    *("n_msg", "m_msg", "v_msg", "l_msg", "n_reply_msg", "m_reply_msg"),
)
COUNTS = ("n_thrd", "n_msg", "n_reply_thrd", "n_reply_msg")
LEVELS = ("low", "medium", "high")
_NO_LEVEL = dict.fromkeys(("level", "grade", "weakest"))

# An entry about a student, whose value is one of LABELS, the most collaborative first.
LABEL = EntryKind("label", int)
LABELS = range(1, 10)
# An entry about the course, whose value is the three indicators as they stood when they were adopted.
ADOPTED = EntryKind("own_metric", list[str])

_OPTIONS = ("ignored_forums", "outcome", "arms", "arm_changes", "arms_since")
_collaboration = Analysis(
    "collaboration",
    "model",
    needs=("roster",),
    reads=(LABEL, ADOPTED, *(f"options.{name}" for name in _OPTIONS)),
)
_network = Analysis("network", "network", reads=("options.ignored_forums",))

# For teachers only, since each metric is scaled by one classmate's figure.
COLLABORATION = _collaboration.export(
    f"collaboration: user {' '.join(INDICATORS)} metric_1 metric_2 metric_3 grade level name",
    "The twelve forum indicators, the three metrics, the collaboration grade and the level.",
    named=True,
    class_columns=("metric_1", "metric_2", "metric_3"),
)
ASSESSMENT = _collaboration.table(
    f"assessment: user {' '.join(INDICATORS)} posting_days grade level weakest most_post",
    "What a student may know of their own collaboration.",
    for_student=lambda row, options: row if row["most_post"] or options.show_levels else row | _NO_LEVEL,
    team_columns=("level",),
    audience=Audience.OWNER,
)
FORUM_COUNTS = _collaboration.table(
    "forum_counts: user time day team n_thrd n_msg n_reply_thrd n_reply_msg",
    "What each post adds to a student's four counts. It counts for one team alone where "
    "teams have their own discussions.",
    facts=True,
    audience=Audience.OWNER,
    times=("time",),
)
WEEKLY = _collaboration.export(
    "weekly: user week n_thrd n_msg n_reply_thrd n_reply_msg",
    "The four forum counts in each week that has any, by the week's Monday.",
    audience=Audience.OWNER,
    summed_from=FORUM_COUNTS,
)
PERIOD = _collaboration.table(
    "forum_period: first_day last_day typical by_team",
    "The forum period, the posters' median counts in a large class, and whether teams have own discussions.",
    audience=Audience.EVERYONE,
    class_columns=("typical",),
)
LEVEL_SIZES = _collaboration.export(
    "levels: level students changed",
    "The size of each level, and how many of its students are there by their grade and not "
    "by their EM cluster.",
)
TEAMS = _collaboration.export(
    "teams: team name students posters n_thrd n_msg n_reply_thrd n_reply_msg top_share balance last_post "
    "silent lopsided quiet",
    "Each team's forum totals (in its own discussions, where teams have them), its busiest "
    "member's share, and its balance (1 is even). A quiet team posts under a third as much a "
    "member as the median one.",
    group="team",
    times=("last_post",),
    translated=("name",),
)
ARMS = _collaboration.export(
    "arms: arm teams students before after grade outcome p",
    "For each kind of student block, posts a student a week before and after teams were given it.",
    grade_columns=("outcome",),
)
REPLIES = _network.export(
    "replies: sender receiver count",
    "Who replied to whom, without self-replies.",
    people=("sender", "receiver"),
)
NETWORK = _network.export("network: measure value", "Measures of the whole reply network.")
POSITIONS = _network.export(
    "positions: user name role out_degree in_degree betweenness isolated",
    "Each person's place in the reply network.",
    named=True,
    class_columns=("betweenness",),
)


CALIBRATION = _collaboration.export(
    "calibration: method delta error_percent agreement labelled",
    "Each metric, and the levels, against the teacher's labels: the paper's Δ and E%, and rank correlation.",
)
INDICATOR_USES = _collaboration.export(
    "indicator_uses: indicator addition_1 addition_2 addition_3 chosen",
    "How much decision trees use each indicator to learn the labels, and the three that are chosen.",
)
OWN_METRIC = _collaboration.export(
    "own_metric: user label own_metric",
    "Each student's label, and their value on the course's own metric.",
    class_columns=("own_metric",),
)

SETTINGS = {"collaboration": CollaborationSettings, "calibration": CalibrationSettings}
FUNCTIONS = ("collaboration_model", "network_measures")
