"""Totals and balance for each team, and the comparison of the portlets that teams were given."""

import numpy as np
import pandas as pd

from umplugin.analysis.forum import Forum
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints
from umplugin.core.days import DAY, day_of
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.roster import MEMBERS
from umplugin.features.collaboration import ARMS, COUNTS, TEAMS
from umplugin.features.collaboration.indicators import Credits, credits_of
from umplugin.mining.significance import anova

Team = tuple[str, str]
# Of the median team's posts a member.
QUIET_SHARE = 1 / 3


def teams_of(inputs: Inputs) -> dict[Team, list[int]]:
    """Each team's students, by its id and name."""
    members = inputs.table(MEMBERS)
    teams: dict[Team, list[int]] = {}
    if members is not None:
        students = inputs.course.students.get_indexer(members["user"])
        columns = (members[name].tolist() for name in ("group", "name", "is_team"))
        for student, group, name, is_team in zip(students.tolist(), *columns, strict=True):
            if is_team and student >= 0:
                teams.setdefault((group, name), []).append(student)
    return teams


def have_own_discussions(teams: dict[Team, list[int]], forum: Forum) -> bool:
    return not {id for id, _ in teams}.isdisjoint(forum.group.tolist())


def team_table(inputs: Inputs, teams: dict[Team, list[int]], forum: Forum) -> pd.DataFrame | Phrase:
    """From each team's own discussions where teams have them, and else from all that its members post."""
    if not teams:
        return phrase("This course has no teams. They appear once students are put in groups.")
    course = inputs.course
    student_of = np.append(course.student_numbers, -1).astype(np.intp)
    in_group = pd.Series(forum.group).groupby(forum.group).indices
    has_own = have_own_discussions(teams, forum)
    everyone = credits_of(forum, student_of)
    # Measured from the class's last post, so that a holiday silences no team.
    quiet_since = (
        forum.time[student_of[forum.author] >= 0].max(initial=0)
        - inputs.settings.collaboration.silent_days * DAY
    )
    rows = []
    for team, students in teams.items():
        posts = forum.where(in_group.get(team[0], np.empty(0, np.intp))) if has_own else forum
        credits = credits_of(posts, student_of) if has_own else everyone
        is_member = np.zeros(len(course.students) + 1, bool)
        is_member[students] = True
        totals = [
            is_member[credits[count].student].sum()
            if course.replies_known or "reply" not in count
            else np.nan
            for count in COUNTS
        ]
        author = credits["n_msg"].student[is_member[credits["n_msg"].student]]
        last = int(posts.time[is_member[student_of[posts.author]]].max(initial=0))
        posters, top_share, balance, lopsided = _balance(
            inputs, np.unique(author, return_counts=True)[1], len(students)
        )
        silent = last < quiet_since or not last
        rows.append((*team, len(students), posters, *totals, top_share, balance, last, silent, lopsided))
    table = pd.DataFrame(rows, columns=TEAMS.columns[:-1])
    each = table["n_msg"] / table["students"]
    return table.assign(quiet=(each < QUIET_SHARE * each.median()) & ~table["silent"])


def _balance(inputs: Inputs, messages: Ints, size: int) -> tuple[int, float | None, float | None, bool]:
    """How many members post, the busiest one's share, the balance, and whether one writes most."""
    if not len(messages):
        return 0, None, None, False
    settings, shares = inputs.settings.collaboration, messages / messages.sum()
    evenness = abs(shares @ np.log(shares)) / np.log(size) if size > 1 else 1.0
    enough = size > 1 and messages.sum() >= settings.min_team_posts
    # In a pair one member nearly always writes more than half, so the bar is higher.
    lopsided = enough and shares.max() > max(settings.dominant_share, settings.dominant_ratio / size)
    return len(shares), shares.max(), evenness, lopsided


def arm_table(
    inputs: Inputs, teams: dict[Team, list[int]], messages: Credits, period: range, grade: Floats
) -> pd.DataFrame | Phrase:
    """Teams, not students, were given a portlet, so teams are what is averaged and tested."""
    options, timezone = inputs.options, inputs.course.timezone
    if len({options.arm_of(id) for id, _ in teams}) < 2:
        return phrase("Every team has the same block. Give some teams another one under Options.")
    outcome = pd.Series(inputs.outcome(undated=True))

    def weekly_rate(members: list[int], days: range) -> float:
        inside = (
            (messages.day >= days.start) & (messages.day < days.stop) & np.isin(messages.student, members)
        )
        return inside.sum() * 7 / len(members) / (len(days) or np.nan)

    # Each team counts from its own change, so that changing one leaves the others' figures as they are.
    by_team = pd.DataFrame(
        {
            "arm": options.arm_of(id),
            "students": len(members),
            "before": weekly_rate(members, range(period.start, since)),
            "after": weekly_rate(members, range(since, period.stop)),
            "grade": grade[members].mean(),
            "outcome": outcome[members].mean(),
        }
        for (id, _), members in teams.items()
        if (since := max(day_of(options.arm_since(id), timezone), period.start)) < period.stop
    )
    if by_team.empty or by_team["arm"].nunique() < 2:
        return phrase("The comparison starts with the first post after the blocks were given out.")
    grouped = by_team.groupby("arm")
    table = (
        grouped[["before", "after", "grade", "outcome"]]
        .mean()
        .assign(teams=grouped.size(), students=grouped["students"].sum())
    )
    change = by_team["after"] - by_team["before"].fillna(0)
    return table.assign(p=_anova(change, by_team["arm"])).reset_index()[list(ARMS.columns)]


def _anova(values: pd.Series, arm: pd.Series) -> float:
    samples = [sample for _, sample in values.groupby(arm)]
    testable = min(map(len, samples)) > 1 and any(sample.nunique() > 1 for sample in samples)
    return anova(values.to_numpy()[:, None], pd.factorize(arm)[0])[1][0] if testable else np.nan
