"""A run on files."""

import logging
from collections.abc import Sequence
from pathlib import Path

from umplugin.core.course import Course, cells
from umplugin.core.erasures import Erasures
from umplugin.pipeline.course import Job, attempt
from umplugin.pipeline.ownership import check_same_course, claim
from umplugin.pipeline.privacy.names import lacks_names, name_erasures
from umplugin.pipeline.recorder import RunRecorder, open_recorder
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.sources.files import read_courses
from umplugin.sources.sites import ReadFiles
from umplugin.store.records import record_erasures


def run_files(paths: Sequence[Path], request: Request) -> Report:
    settings = request.settings
    as_of = request.moment(settings.timezone or settings.files.timezone or "UTC")
    with request.stage("Reading the files"):
        courses = read_courses(paths, settings, course=request.course, as_of=as_of)
        # A time without an offset is in the course's zone, which the files may only now have shown.
        if (local := request.moment(courses[0].timezone)) != as_of:
            courses = read_courses(paths, settings, course=request.course, as_of=local)
    return record_courses(courses, request)


def record_courses(courses: list[Course], request: Request, known_same: bool = False) -> Report:
    settings = request.settings
    with open_recorder(settings.store) as recorder:
        claim(recorder, request, "files")
        recorder.finish_erasures()
        for course in [] if known_same else courses:
            check_same_course(recorder, request, course)
        for course in request.track(courses):
            _carry_erasures(recorder, course)
            job = recorder.begin(
                Job(course.id, course.as_of, settings, recorder.store.typed.read_by_analyses(course.id))
            )
            recorder.record(job, attempt(ReadFiles(course), job))
        recorder.finish_erasures()
        return recorder.report


def _carry_erasures(recorder: RunRecorder, course: Course) -> None:
    """To the names in these files, and from the same course where other files gave it another id."""
    results, erasures = recorder.store.results, recorder.erasures
    namesakes = {id for id in results.course_ids() if (info := results.info(id)) and info.name == course.name}
    carried = [each._replace(course=course.id) for each in erasures if each.course in namesakes]
    people = cells(course.people, "user", "name")
    carried += name_erasures(Erasures([*erasures, *carried]), course.id, people)
    if new := set(carried).difference(erasures):
        record_erasures(recorder.store.typed, new)
        recorder.finish_erasures()
    by_name = len(course.people) and course.people["user"].astype(str).eq(course.people["name"]).all()
    if by_name and lacks_names(Erasures([*erasures, *carried]), course.id):
        logging.getLogger(__name__).warning(
            "Someone was erased by id, and these files know people by name alone. If they are in them, run a "
            "log that has the Description column first, or erase their name too."
        )
