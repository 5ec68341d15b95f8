"""Timing and reporting for the benchmarks."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


def best_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of several runs, which is the least disturbed by other work."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        timings.append(time.perf_counter() - started)
    return min(timings)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time as it is measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (
            f"{cell:,.{0 if cell >= 100 else 3}f}" if isinstance(cell, float) else str(cell) for cell in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
