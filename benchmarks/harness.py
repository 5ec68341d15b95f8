"""Timing and reporting for the benchmarks."""

import argparse
import tempfile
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


def race(measure: Callable[[Path, int], tuple[float, float]], peer: str, unit: str, size: int) -> None:
    """Print what `measure` gives for the peer and for us, in a new folder, at a size and a tenth of it."""
    parser = argparse.ArgumentParser()
    parser.add_argument(f"--{unit}", dest="size", type=int, default=size)
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as folder:
        small, large = rows = [(count, *measure(Path(folder), count)) for count in (size // 10, size)]
    print_table(
        [unit.capitalize(), f"{peer}, s", "umplugin, s", "Times as fast"],
        ((f"{count:,}", theirs, ours, theirs / ours) for count, theirs, ours in rows),
    )
    print(f"\nTen times the {unit} take {large[2] / small[2]:.1f} times as long.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time as it is measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (
            f"{cell:,.{0 if cell >= 100 else 3}f}" if isinstance(cell, float) else str(cell) for cell in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
