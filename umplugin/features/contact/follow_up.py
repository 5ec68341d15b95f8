"""What students did after a teacher wrote, beside those who were flagged then and not written to."""

from math import inf

import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.course import cells
from umplugin.core.days import WEEK, day_of
from umplugin.core.table import Results
from umplugin.features.attention.ranking import flagged_in
from umplugin.features.contact import CONTACT, FOLLOW_UP
from umplugin.features.contact.history import PLAYED_BACK, WRITTEN, contacts_made, moment_of

DAYS_FOLLOWED = 3


def analyse(inputs: Inputs) -> Results:
    course, made = inputs.course, contacts_made(inputs.typed(CONTACT))
    written: dict[int, dict[str, int]] = {}
    for entry in (entry for own in made.values() for entry in own if entry.value["kind"] in WRITTEN):
        if (moment := moment_of(entry, course.as_of)) < course.as_of:
            written.setdefault(day_of(moment, course.timezone), {}).setdefault(entry.user, moment)
    rows = []
    if written:
        events = inputs.all_events
        last_visit = dict(zip(course.students[events.student].tolist(), events.time.tolist(), strict=True))
        last_hand_in = dict(cells(course.submissions.sort_values("time"), "user", "time"))
    for day in sorted(written, reverse=True)[:DAYS_FOLLOWED]:
        first = min(written[day].values())
        flagged = flagged_in(inputs.at(first))
        # Whoever was contacted in any way about then, or since, is no comparison.
        contacted = {user for user, own in made.items() if moment_of(own[-1], course.as_of) > first - WEEK}
        for user in course.students.tolist():
            if user in written[day] or (
                user not in contacted and any(user in users for users in flagged.values())
            ):
                since = written[day].get(user, first)
                flags = user in written[day], user in flagged[True], user in flagged[False]
                rows.append(
                    (user, day, *flags, last_visit.get(user, 0) > since, last_hand_in.get(user, 0) > since)
                )
    return {FOLLOW_UP: pd.DataFrame(rows, columns=FOLLOW_UP.columns)}


def unchanged_until(inputs: Inputs) -> float:
    times = (
        time
        for entry in inputs.typed(CONTACT)
        for time in (entry.updated + 1, entry.updated - PLAYED_BACK, entry.value["shown"] + 1)
    )
    return min((time for time in times if time > inputs.course.as_of), default=inf)
