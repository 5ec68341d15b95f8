"""Removes what was deleted in the LMS, or has been kept long enough."""

import time
from collections.abc import Collection

from umplugin.days import DAY
from umplugin.errors import InputError
from umplugin.pipeline.ledger import Ledger
from umplugin.pipeline.request import Request
from umplugin.privacy.erase import enforce
from umplugin.privacy.erasures import ALL, FOR_EVER, Erasure, pseudonym
from umplugin.sources.sites import Site
from umplugin.store.progress import CHOSEN_COURSES
from umplugin.tables.roster import PEOPLE

_PURGED_USERS = "purged users"


def purge(ledger: Ledger, site: Site, request: Request, chosen: Collection[str], idle: set[str]) -> None:
    """The `idle` courses count towards the guard; `retire` removes each once it is known to be idle still."""
    store, settings = ledger.store, request.settings.run
    with_results, typed_in = set(store.results.course_ids()), store.typed.distinct("course")
    held, progress = with_results | typed_in, store.results.progress()
    deleted = (held | progress.keys()) - set(site.existing_course_ids())
    unchosen_since = time.time() - settings.keep_unchosen_days * DAY
    unchosen = {id for id in progress.keys() - set(chosen) if progress[id].checked < unchosen_since}
    # A deleted user's posts stay under the bare id, so results are purged of each only once.
    deleted_users, typed_about = site.deleted_users(), store.typed.distinct("user")
    newly_deleted = deleted_users - set(store.results.fact(_PURGED_USERS) or ())
    people = typed_about | (
        store.results.users(PEOPLE) if newly_deleted or deleted_users & typed_about else set()
    )
    leavers = (newly_deleted & people) | (deleted_users & typed_about)

    _guard(request, "courses", len((deleted | idle) & held), len(held))
    _guard(request, "people", len(leavers), len(people))

    # The last run may have copied the log of a course, and then had no time to try it.
    untried = set(store.results.fact(CHOSEN_COURSES) or ()) - progress.keys() - set(chosen)
    # The mirror goes first: whatever a kill leaves behind must still be listed in the store.
    site.forget(deleted | unchosen | untried)
    for course in deleted & typed_in:
        store.typed.delete(course=course)
    for course in deleted | unchosen:
        store.results.delete(course)
    if leavers:
        enforce(store, [Erasure(pseudonym(user), ALL, FOR_EVER) for user in leavers])
    if newly_deleted:
        store.results.set_fact(_PURGED_USERS, sorted(deleted_users))

    removed = {
        "courses deleted in the LMS": deleted & held,
        "courses no longer chosen": (unchosen & with_results) - deleted,
        "deleted users": leavers,
    }
    ledger.report.remarks += [f"Removed {what}: {len(ids):,}." for what, ids in removed.items() if ids]
    if any(removed.values()):
        ledger.flush()


def retire(ledger: Ledger, site: Site, expired: set[str]) -> None:
    """Remove all of the courses but the note that spares the next run from reading them."""
    store = ledger.store
    held = expired & {*store.results.course_ids(), *store.typed.distinct("course")}
    site.forget(expired)
    for course in held:
        store.typed.delete(course=course)
        ledger.expire(course, ledger.of(course))
    if held:
        ledger.report.remarks.append(f"Removed courses past run.keep_days: {len(held):,}.")
        ledger.flush()


def _guard(request: Request, what: str, going: int, held: int) -> None:
    """One of several may always go, or a small site would be asked every time."""
    if going <= request.settings.run.purge_share * held or going == 1 < held:
        return
    warning = (
        f"This run would purge {going:,} of the store's {held:,} {what}, with all that was typed for them."
    )
    if not request.confirm(warning):
        raise InputError(
            f"{warning} Check that the SOURCE is the live site and not a staging copy, and that "
            "run.keep_days is right; then add --allow-purge."
        )
