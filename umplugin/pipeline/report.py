"""What a run did, in figures and in sentences."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from umplugin.core.errors import InputError
from umplugin.core.keys import natural
from umplugin.pipeline.course import Done, Failed
from umplugin.sources.database.failures import DatabaseFailure

COURSES_LISTED = 10


@dataclass
class Report:
    analysed: dict[str, Done] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)
    failed: dict[str, Failed] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # What even cron should hear of, though nothing failed.
    warnings: list[str] = field(default_factory=list)
    # Why what was removed is still in the store's files.
    still_read: str = ""

    def add(self, done: Done) -> None:
        self.analysed[done.info.id] = replace(done, results=None)

    @property
    def current(self) -> list[str]:
        return [*self.analysed, *self.unchanged]

    @property
    def exit_code(self) -> int:
        """2 where a setting kept every course from being analysed."""
        kinds = [failure.kind for failure in self.failed.values()]
        misset = all(issubclass(kind, InputError) and not issubclass(kind, DatabaseFailure) for kind in kinds)
        return int(bool(self.still_read)) if not kinds else 2 if misset and not self.current else 1

    def summary(self) -> Iterator[str]:
        states = {
            "analysed": self.analysed,
            "unchanged": self.unchanged,
            "failed": self.failed,
            "left": self.left,
        }
        totals = ", ".join(f"{len(courses):,} {state}" for state, courses in states.items() if courses)
        yield f"Courses: {totals or 'none'}."
        analysed = [self.analysed[id] for id in sorted(self.analysed, key=natural)]
        yield from self.courses()
        dropped: Counter[str] = Counter()
        for done in analysed:
            dropped.update(done.dropped)
        if dropped := +dropped:
            yield f"Log rows left out: {dropped.total():,} ({_listed(dict(sorted(dropped.items())))})."
        yield from dict.fromkeys(note for done in analysed for note in done.notes)
        yield from self.remarks

    def courses(self) -> Iterator[str]:
        for id in sorted(self.analysed, key=natural) if len(self.analysed) <= COURSES_LISTED else ():
            name = self.analysed[id].info.name
            yield f"Course {id}{f' ({name})' * (name != id)}: {_listed(self.analysed[id].counts)}."

    def problems(self) -> Iterator[str]:
        """What even cron should hear of."""
        by_reason: dict[str, list[str]] = {}
        for course, failure in self.failed.items():
            by_reason.setdefault(failure.reason, []).append(course)
        for reason, courses in by_reason.items():
            more = f" and {len(courses) - COURSES_LISTED:,} more" * (len(courses) > COURSES_LISTED)
            yield f"Error in course {', '.join(courses[:COURSES_LISTED])}{more}: {reason}"
        yield from filter(None, [*self.warnings, self.still_read])
        if self.left:
            yield f"Courses left for the next run, which takes them first: {len(self.left):,}."


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())
