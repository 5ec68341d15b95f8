"""A run on files."""

from collections.abc import Sequence
from pathlib import Path

from umplugin.pipeline.course import Job, attempt
from umplugin.pipeline.ledger import open_ledger
from umplugin.pipeline.ownership import check_same_course, claim
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.sources.files import read_courses


def run_files(paths: Sequence[Path], request: Request) -> Report:
    settings = request.settings
    as_of = request.moment(settings.timezone or settings.files.timezone or "UTC")
    with request.stage("Reading the files"):
        courses = read_courses(paths, settings, course=request.course, as_of=as_of)
    with open_ledger(settings.store) as ledger:
        claim(ledger, request, "files")
        ledger.finish_erasures()
        for course in courses:
            check_same_course(ledger, request, course)
        for course in request.track(courses):
            job = Job(course.id, course.as_of, settings, ledger.store.typed.entries(course=course.id))
            job = ledger.begin(job)
            ledger.record(job, attempt(course, job))
        return ledger.report
