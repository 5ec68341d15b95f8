"""What follows from Moodle's log rows, whether they came in a download, a dump or a backup."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from umplugin.phrases import N_
from umplugin.sources.files.labels import Mask, combinations, from_numbers, labelled, relabel, where
from umplugin.sources.files.part import Part, Person, Reading
from umplugin.sources.moodle.log_rows import NO_USER, REASONS
from umplugin.sources.moodle.outline import HOME
from umplugin.sources.moodle_events import action_of, is_echo

GUEST_ID = "1"
# Why rows are left out.
ANONYMOUS, LOGGED_IN_AS, AUTOMATIC, GUEST = (REASONS[code] for code in (-1, -2, -3, NO_USER))

# Students' visits also log "grade item updated", "group created" and the like, so those are no sign.
_STAFF_ONLY = {
    N_(
        "edited the course"
    ): "core/course_module_created core/course_module_updated core/course_module_deleted "
    "core/course_section_updated core/course_section_deleted core/course_updated core/course_created "
    "core/course_restored core/course_reset_* core/enrol_instance_* mod_quiz/edit_page_viewed",
    N_("graded"): "mod_assign/submission_graded mod_assign/grading_* mod_assign/all_submissions_downloaded "
    "mod_assign/extension_granted mod_quiz/question_manually_graded gradereport_grader/*",
    N_(
        "read reports"
    ): "report_log/report_viewed report_loglive/* report_participation/* mod_quiz/report_viewed",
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


def log_part(file: str, rows: pd.DataFrame, items: pd.DataFrame, reading: Reading) -> Part:
    """`rows` are oldest first. They have a time, an object number, and categoricals: user, related, item,
    dropped, and event, such as "mod_forum/post_created". `items` has item, name and kind.
    """
    action = relabel(rows["event"], action_of)
    item, chapters = _items_of(rows, action)
    events = rows[["user", "time", "object", "dropped"]].assign(
        action=action, item=item, echo=where(rows["event"], is_echo)
    )
    kept = where(rows["dropped"], "".__eq__)
    people = _people(rows, kept, reading)
    items = _complete_items(
        items, chapters, rows, kept & where(rows["user"], _students_in(people).__contains__)
    )
    return Part(file, {"events": events, "items": items}, people, reset=_reset(rows))


def _reset(rows: pd.DataFrame) -> int:
    return int(rows["time"].to_numpy()[where(rows["event"], "core/course_reset_ended".__eq__)].max(initial=0))


def _students_in(people: Mapping[str, Person]) -> set[str]:
    return {user for user, person in people.items() if not person.staff_sign}


def _items_of(rows: pd.DataFrame, action: pd.Categorical) -> tuple[pd.Categorical, list[tuple[str, str]]]:
    """Each row's item, with the home page and books' chapters set apart, and those chapters."""
    item = pd.Categorical(rows["item"])
    in_chapter = where(rows["event"], lambda event: event.endswith(("/chapter_viewed", "/chapter_printed")))
    in_chapter &= (rows["object"].to_numpy() > 0) & (item != "")
    numbers, chapters = combinations(item[in_chapter], from_numbers(rows["object"].to_numpy()[in_chapter]))
    codes = item.codes.astype(np.int32)
    codes[action == "view_course"] = len(item.categories)
    codes[in_chapter] = len(item.categories) + 1 + numbers
    return labelled(codes, [*item.categories, HOME, *map(":".join, chapters)]), chapters


def _complete_items(
    items: pd.DataFrame, chapters: list[tuple[str, str]], rows: pd.DataFrame, by_students: Mask
) -> pd.DataFrame:
    deleted = set(rows["item"][where(rows["event"], "core/course_module_deleted".__eq__)])
    # A log does not say what is hidden, but whatever no student opened may be.
    opened = set(rows["item"][by_students].unique())
    found = {HOME: {"item": HOME, "name": "Course page", "kind": "course", "open_to": "all", "listed": True}}
    for item in items.to_dict("records"):
        id, kind = item["item"], item["kind"]
        closed = id in deleted or item.get("open_to") == "none"
        url = f"/mod/{kind}/view.php?id={id}" if kind and id.isdecimal() else ""
        state = {"open_to": "none" if closed else "all", "listed": id in opened, "url": url}
        found[id] = {"item": id, "name": item["name"], "kind": kind, **state}
    for id, chapter in sorted(chapters, key=lambda pair: (pair[0], int(pair[1]))):
        book = found.get(id, {"name": id})
        url = f"/mod/book/view.php?id={id}&chapterid={chapter}"
        own = {"item": f"{id}:{chapter}", "name": f"{book['name']}, chapter #{chapter}", "url": url}
        found[f"{id}:{chapter}"] = book | own | {"kind": "chapter", "parent": id}
    return pd.DataFrame(found.values()).fillna({"parent": "", "url": "", "open_to": "all", "listed": True})


def _sign(signs: Mapping[str, str], event: str) -> str:
    return next(
        (sign for sign, globs in signs.items() if any(fnmatchcase(event, g) for g in globs.split())), ""
    )


def _people(rows: pd.DataFrame, kept: Mask, reading: Reading) -> dict[str, Person]:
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
    changes = {"core/role_assigned", "core/user_enrolment_created", "core/user_enrolment_deleted"}
    changed = rows[
        where(rows["event"], changes.__contains__) & (rows["related"] != "") & (rows["item"] == "")
    ]
    changed = changed[changed["time"] >= _reset(rows)]
    if changed.empty:
        return
    active = rows.loc[kept & where(rows["user"], _students_in(people).__contains__), ["user", "time"]]
    last_seen = active.groupby("user", observed=True)["time"].max().to_dict()
    ending = active["time"].quantile(reading.settings.files.leaving_share)
    roles, left = {}, {}
    for user, event, role, time in changed[["related", "event", "object", "time"]].itertuples(index=False):
        if event == "core/role_assigned":
            roles[user] = role
        left[user] = event.endswith("deleted") and last_seen.get(user, 0) <= time < ending
    for user, has_left in left.items():
        if roles.get(user) == _STUDENT_ROLE and not has_left:
            people.setdefault(user, Person())
        if user in people and roles.get(user, -1) in _STAFF_ROLES:
            people[user].staff_sign = people[user].staff_sign or N_("was given a staff role")
        if user in people and has_left:
            people[user].role = "left"
