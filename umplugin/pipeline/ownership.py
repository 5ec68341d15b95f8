"""Keeps the data of two sites, or of two courses, from being mixed in one store."""

from uuid import uuid4

from umplugin.core.course import Course
from umplugin.core.errors import InputError
from umplugin.core.roster import ITEMS, PEOPLE
from umplugin.pipeline.course import activity_span
from umplugin.pipeline.recorder import RunRecorder
from umplugin.pipeline.request import Request
from umplugin.sources.moodle.mirror import MIRROR_FOLDER, Mirror
from umplugin.store.records import LINEAGE, ORIGIN, note, noted, origin_conflict


def claim(recorder: RunRecorder, request: Request, kind: str, site: str = "") -> None:
    """Tie the store to "files", or to a "database" and its site."""
    store, origin = recorder.store, {"kind": kind, "site": site}
    if conflict := origin_conflict(noted(store.typed, ORIGIN).values(), origin):
        if not request.replace:
            raise InputError(
                f"The store {store.folder} holds {conflict}. Give another --store; or --replace, which drops "
                "its results and applies what people typed to this source."
            )
        mirror = Mirror(store.folder / MIRROR_FOLDER)
        mirror.forget(mirror.courses())
        for course in {*store.results.course_ids(), *store.results.progress()}:
            store.results.delete(course)
    note(store.typed, ORIGIN, "", origin)
    if not noted(store.typed, LINEAGE):
        note(store.typed, LINEAGE, uuid4().hex, True)


def check_same_course(recorder: RunRecorder, request: Request, course: Course) -> None:
    """Files carry no site and often no course id, so only their content can show a newer copy."""
    with recorder.store.results.reading(course.id) as stored:
        if not stored:
            return
        people = {row["user"] for row in stored.rows(PEOPLE)}
        items = {row["item"] for row in stored.rows(ITEMS)}
    before, (first, last) = recorder.of(course.id), activity_span(course)
    share = request.settings.run.same_course_share
    alike = {
        "people": _overlap(people, set(course.people["user"].tolist()), share),
        "activities": _overlap(items, set(course.items["item"].tolist()), share),
        "dates": not (last and before.last_activity)
        or (first <= before.last_activity and before.first_activity <= last),
    }
    if (differing := [what for what, same in alike.items() if not same]) and not request.replace:
        raise InputError(
            f"The store already has a course {course.id}, with other {' and '.join(differing)} than these "
            "files. To keep both, give another --store or a new --course ID; to replace it, add --replace."
        )
    recorder.report.remarks.append(f"These results replace the earlier ones of course {course.id}.")


def _overlap(old: set[str], new: set[str], share: float) -> bool:
    return len(old & new) >= share * min(len(old), len(new))
