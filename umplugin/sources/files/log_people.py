"""Who is staff, who is a student and who has left, as far as Moodle's log rows show it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

import pandas as pd

from umplugin.core.course import cells
from umplugin.core.days import DAY
from umplugin.core.phrases import N_
from umplugin.sources.files.labels import Mask, combinations, relabel, where
from umplugin.sources.files.part import Person, Reading
from umplugin.sources.moodle_events import action_of

# Students' visits also log "grade item updated", "group created" and the like, so those are no sign.
_STAFF_ONLY = {
    N_("edited the course"): "core/course_module_created core/course_module_updated "
    "core/course_module_deleted core/course_section_updated core/course_section_deleted core/course_updated "
    "core/course_created core/course_restored core/course_reset_* core/enrol_instance_* "
    "mod_quiz/edit_page_viewed",
    N_("graded"): "mod_assign/submission_graded mod_assign/grading_* mod_assign/all_submissions_downloaded "
    "mod_assign/extension_granted mod_quiz/question_manually_graded gradereport_grader/*",
    N_("read reports"): "report_log/report_viewed report_loglive/* report_participation/* "
    "mod_quiz/report_viewed",
    N_("previewed a quiz"): "mod_quiz/attempt_preview_started",
    N_("moderated a forum"): "mod_forum/discussion_moved mod_forum/discussion_pinned",
}
_ON_OTHERS = {
    N_("managed people"): "core/role_assigned core/role_unassigned core/user_enrolment_*",
    N_("read others' attempts"): "mod_quiz/attempt_reviewed",
    N_("acted on many people"): "*/acted_on_others",
    N_("graded others"): "core/user_graded",
}
# The roles that Moodle installs: manager, course creator, teacher, non-editing teacher; and student.
_STAFF_ROLES, _STUDENT_ROLE = range(1, 5), 5


def resets_in(rows: pd.DataFrame) -> list[int]:
    return rows["time"].to_numpy()[where(rows["event"], "core/course_reset_ended".__eq__)].tolist()


def students_in(people: Mapping[str, Person]) -> set[str]:
    return {user for user, person in people.items() if not person.staff_sign}


def _sign(signs: Mapping[str, str], event: str) -> str:
    return next(
        (sign for sign, globs in signs.items() if any(fnmatchcase(event, g) for g in globs.split())), ""
    )


def find_people(rows: pd.DataFrame, kept: Mask, reading: Reading) -> dict[str, Person]:
    people = {user: Person() for user in rows["user"][kept].unique() if user}
    own = relabel(rows["event"], lambda event: _sign(_STAFF_ONLY, event))
    on_others = relabel(rows["event"], lambda event: _sign(_ON_OTHERS, event))
    telling = kept & ((own != "") | (on_others != ""))
    _, deeds = combinations(rows["user"][telling], rows["related"][telling], own[telling], on_others[telling])
    # Rating a classmate's post, or a team's hand-in, logs "user graded" under a student.
    assessed = {related for _, related, _, sign in deeds if sign == "graded others"}
    handed_in = where(rows["event"], lambda event: action_of(event) in ("submit", "submit_quiz"))
    assessed.update(rows["user"][handed_in].unique())
    for user, related, sign, sign_on_others in deeds:
        if related not in ("", user) and not (sign_on_others == "graded others" and user in assessed):
            sign = sign or sign_on_others
        if user and sign:
            people[user].staff_sign = min(people[user].staff_sign or sign, sign)
    for user in rows["user"][where(rows["event"], "core/user_loggedinas".__eq__)].unique():
        if user in people:
            people[user].staff_sign = people[user].staff_sign or N_("logged in as someone else")
    upkeep = set(rows["user"][kept & where(rows["event"], "core/course_upkeep".__eq__)].unique()) - {""}
    for user in upkeep and upkeep - set(rows["user"][rows["item"] != ""].unique()):
        people[user].staff_sign = people[user].staff_sign or N_("only maintained the course")
    _follow_enrolments(people, rows, kept, reading)
    return people


def _follow_enrolments(people: dict[str, Person], rows: pd.DataFrame, kept: Mask, reading: Reading) -> None:
    """Finds staff by their role, students who never came, and students who left."""
    changes = where(rows["event"], re.compile("core/(role_assigned|user_enrolment_)").match)
    changed = rows[changes & (rows["related"] != "") & (rows["item"] == "")]
    changed = changed.sort_values("time", kind="stable")
    if changed.empty:
        return
    active = rows.loc[kept & where(rows["user"], students_in(people).__contains__), ["user", "time"]]
    last_seen = active.groupby("user", observed=True)["time"].max().to_dict()
    ending = active["time"].quantile(reading.settings.files.leaving_share)
    # The log does not say how an enrolment was updated. It is taken for a suspension unless someone whose
    # enrolment was updated that day came back, as they do after a change of dates.
    updates = changed[changed["event"] == "core/user_enrolment_updated"]
    routine = {
        time // DAY for user, time in cells(updates, "related", "time") if last_seen.get(user, 0) > time
    }
    roles: dict[str, int] = {}
    left: dict[str, bool] = {}
    enrolled: dict[str, int] = {}
    for user, event, role, time in changed[["related", "event", "object", "time"]].itertuples(index=False):
        if event == "core/role_assigned":
            roles[user], enrolled[user] = role, time
        if not event.endswith("updated"):
            left[user] = event.endswith("deleted") and last_seen.get(user, 0) <= time < ending
        elif time // DAY not in routine and user in last_seen and time < ending:
            # A second update lifts the suspension.
            left[user] = not left.get(user)
    for user, has_left in left.items():
        if roles.get(user) == _STUDENT_ROLE and not has_left:
            people.setdefault(user, Person())
        if user in people and roles.get(user, -1) in _STAFF_ROLES:
            people[user].staff_sign = people[user].staff_sign or N_("was given a staff role")
        if user in people:
            people[user].enrolled = enrolled.get(user, 0)
        if user in people and has_left:
            people[user].role = "left"
