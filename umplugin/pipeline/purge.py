"""Removes what was deleted in the LMS, or has been kept long enough."""

import time
from collections.abc import Collection

from umplugin.core.days import DAY
from umplugin.core.erasures import ALL, FOR_EVER, Erasure, Erasures, pseudonym
from umplugin.core.errors import InputError
from umplugin.core.keys import natural
from umplugin.core.roster import PEOPLE
from umplugin.pipeline.recorder import RunRecorder
from umplugin.pipeline.request import Request
from umplugin.sources.sites import Site
from umplugin.store.progress import CHOSEN_COURSES
from umplugin.store.records import DELETED_USERS, MISSING, note, noted

_PURGED_USERS = "purged users"


def purge(
    recorder: RunRecorder, site: Site, request: Request, chosen: Collection[str], idle: set[str]
) -> None:
    """The `idle` courses count towards the guard; `retire` removes each once it is known to be idle still."""
    store, settings = recorder.store, request.settings.run
    with_results, typed_in = set(store.results.course_ids()), store.typed.distinct("course")
    held, progress = with_results | typed_in, store.results.progress()
    existing, missed = set(site.existing_course_ids()), noted(store.typed, MISSING).keys()
    deleted = (held | progress.keys()) - existing
    unchosen_since = time.time() - settings.keep_unchosen_days * DAY
    unchosen = {id for id in progress.keys() - set(chosen) if progress[id].checked < unchosen_since}
    # A deleted user's posts stay under the bare id, so results are purged of each only once.
    deleted_users, typed_about = site.deleted_users(), store.typed.distinct("user")
    newly_deleted = deleted_users - set(store.results.state(_PURGED_USERS) or ())
    people = typed_about | (
        store.results.users(PEOPLE) if newly_deleted or deleted_users & typed_about else set()
    )
    leavers = (newly_deleted & people) | (deleted_users & typed_about)

    _guard(request, "courses", len((deleted - missed | idle) & held), len(held))
    _guard(request, "people", len(leavers), len(people))

    # The last run may have copied the log of a course, and then had no time to try it.
    untried = set(store.results.state(CHOSEN_COURSES) or ()) - progress.keys() - set(chosen)
    # The mirror goes first: whatever a kill leaves behind must still be listed in the store.
    site.forget(deleted | unchosen | untried)
    given_up = _mind_missing(recorder, deleted & typed_in, settings.keep_missing_days)
    for course in deleted | unchosen:
        store.results.delete(course)
    note(store.typed, DELETED_USERS, "", sorted(deleted_users))
    recorder.enforce(Erasures(Erasure(pseudonym(user), ALL, FOR_EVER) for user in leavers))
    if newly_deleted:
        store.results.set_state(_PURGED_USERS, sorted(deleted_users))

    removed = {
        "the results of courses that the LMS no longer has": deleted & with_results,
        "courses no longer chosen": (unchosen & with_results) - deleted,
        "deleted users": leavers,
    }
    recorder.report.remarks += [f"Removed {what}: {len(ids):,}." for what, ids in removed.items() if ids]
    if given_up or any(removed.values()):
        recorder.flush()


def retire(recorder: RunRecorder, site: Site, expired: set[str]) -> None:
    """Remove all of the courses but the note that spares the next run from reading them."""
    store = recorder.store
    held = expired & {*store.results.course_ids(), *store.typed.distinct("course")}
    site.forget(expired)
    for course in held:
        store.typed.forget_course(course)
        recorder.expire(course, recorder.of(course))
    if held:
        recorder.report.remarks.append(f"Removed courses past run.keep_days: {len(held):,}.")
        recorder.flush()


def _mind_missing(recorder: RunRecorder, missing: set[str], keep_days: float) -> set[str]:
    """A course may be absent by accident, so its typed entries wait. Returns the courses whose time is up."""
    typed, now = recorder.store.typed, int(time.time())
    since = noted(typed, MISSING)
    for course in missing - since.keys():
        note(typed, MISSING, course, now)
    given_up = {course for course in missing if since.get(course, now) + keep_days * DAY <= now}
    for course in given_up:
        typed.forget_course(course)
    for course in (since.keys() - missing) | given_up:
        typed.delete(course="", kind=MISSING, key=course)
    sentences = {
        f"What was typed there is kept, out of sight, for {keep_days:g} days (run.keep_missing_days), "
        "and comes back if the course does": missing - since.keys() - given_up,
        "What was typed there has now been deleted": given_up,
    }
    recorder.report.warnings += [
        f"The LMS no longer has course {', '.join(sorted(ids, key=natural))}. {fate}."
        for fate, ids in sentences.items()
        if ids
    ]
    return given_up


def _guard(request: Request, what: str, going: int, held: int) -> None:
    """One of several may always go, or a small site would be asked every time."""
    if going <= request.settings.run.purge_share * held or going == 1 < held:
        return
    warning = (
        f"This run would purge {going:,} of the store's {held:,} {what}, and so what was typed for them."
    )
    if not request.confirm(warning):
        raise InputError(
            f"{warning} Check that the SOURCE is the live site and not a staging copy, and that "
            "run.keep_days is right; then add --allow-purge."
        )
