"""Totals and balance for each team, and the comparison of the portlets that teams were given."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analyses.collaboration.indicators import Columns, Credits
from umplugin.analyses.study import Study
from umplugin.days import DAY, day_of
from umplugin.mining.significance import anova
from umplugin.phrases import Phrase, phrase
from umplugin.tables.collaboration import ARMS, COUNTS, TEAMS
from umplugin.tables.roster import MEMBERS

Team = tuple[str, str]


def teams_of(study: Study) -> dict[Team, list[int]]:
    """Each team's students, by its id and name."""
    members = study.table(MEMBERS)
    teams: dict[Team, list[int]] = {}
    if members is not None:
        students = study.course.students.get_indexer(members["user"])
        columns = (members[name].tolist() for name in ("group", "name", "is_team"))
        for student, group, name, is_team in zip(students.tolist(), *columns, strict=True):
            if is_team and student >= 0:
                teams.setdefault((group, name), []).append(student)
    return teams


def team_table(
    study: Study, teams: dict[Team, list[int]], indicators: Columns, last_post: NDArray[np.int64]
) -> pd.DataFrame | Phrase:
    if not teams:
        return phrase("This course has no teams. They appear once students are put in groups.")
    settings = study.settings.collaboration
    # Measured from the class's last post, so that a holiday silences no team.
    quiet_since = last_post.max() - settings.silent_days * DAY
    rows = []
    for team, students in teams.items():
        messages = indicators["n_msg"][students]
        shares = messages[messages > 0] / messages.sum()
        top_share = shares.max() if len(shares) else None
        evenness = abs(shares @ np.log(shares)) / np.log(len(students)) if len(students) > 1 else 1.0
        last = int(last_post[students].max())
        enough = len(students) > 1 and messages.sum() >= settings.min_team_posts
        # In a pair one member nearly always writes more than half, so the bar is higher.
        lopsided = enough and shares.max() > max(
            settings.dominant_share, settings.dominant_ratio / len(students)
        )
        totals = [indicators[count][students].sum() for count in COUNTS]
        balance = evenness if len(shares) else None
        silent = last < quiet_since or not last
        rows.append((*team, len(students), len(shares), *totals, top_share, balance, last, silent, lopsided))
    return pd.DataFrame(rows, columns=TEAMS.columns)


def arm_table(
    study: Study, teams: dict[Team, list[int]], messages: Credits, period: range, grade: NDArray[np.float64]
) -> pd.DataFrame | Phrase:
    """Teams, not students, were given a portlet, so teams are what is averaged and tested."""
    options, timezone = study.options, study.course.timezone
    if len({options.arm_of(id) for id, _ in teams}) < 2:
        return phrase("Every team has the same block. Give some teams another one under Options.")
    outcome = pd.Series(study.outcome(undated=True))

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
