"""Reading an access log into sessions, against GoAccess with its panels off."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.harness import best_seconds, race
from umplugin.analysis.events import student_events_of
from umplugin.settings import Settings
from umplugin.sources.files import read_courses

PANELS = (
    "VISITORS REQUESTS REQUESTS_STATIC NOT_FOUND HOSTS OS BROWSERS VISIT_TIMES VIRTUAL_HOSTS REFERRERS "
    "REFERRING_SITES KEYPHRASES STATUS_CODES REMOTE_USER CACHE_STATUS GEO_LOCATION MIME_TYPE TLS_TYPE"
)
# Each with its share of the lines. The first four are pages.
REQUESTS = {
    "GET /course/view.php?id=2": 0.15,
    "GET /mod/page/view.php?id={n}": 0.25,
    "GET /mod/forum/discuss.php?d={n}": 0.15,
    "GET /mod/quiz/view.php?id={quiz}&sesskey={key}": 0.05,
    "POST /lib/ajax/service.php?sesskey={key}&info=core_fetch_notifications": 0.1,
    "GET /theme/image.php/boost/core/1757887200/i/icon{n}.svg": 0.3,
}
AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 "
AGENT += "(KHTML, like Gecko) Chrome/{}.0 Safari/537.36"


def write_log(path: Path, lines: int) -> int:
    """Invented visitors, 400 lines each, over twelve weeks. Returns the number of page views."""
    random = np.random.default_rng(0)
    times = np.sort(random.integers(1_757_887_200, 1_765_148_400, lines))
    kinds = random.choice(len(REQUESTS), lines, p=list(REQUESTS.values()))
    visitors, numbers = random.integers(0, lines // 400, lines), random.integers(1, 500, lines)
    templates = list(REQUESTS)
    with path.open("w") as file:
        columns = (column.tolist() for column in (times, kinds, visitors, numbers))
        for time, kind, visitor, n in zip(*columns, strict=True):
            when = datetime.fromtimestamp(time, UTC).strftime("%d/%b/%Y:%H:%M:%S +0000")
            request = templates[kind].format(n=n, quiz=1000 + n % 20, key=f"{visitor:05x}{time // 86400:05x}")
            agent = AGENT.format(100 + visitor % 40)
            rest = f'200 {n * 97} "https://moodle.example/course/view.php?id=2" "{agent}"'
            print(
                f'10.0.{visitor // 250}.{visitor % 250} - - [{when}] "{request} HTTP/1.1" {rest}', file=file
            )
    return int(np.count_nonzero(kinds < 4))


def with_goaccess(path: Path, lines: int) -> None:
    off = [f"--ignore-panel={panel}" for panel in PANELS.split()]
    command = ["goaccess", str(path), "--no-global-config", "--log-format=COMBINED", "--no-progress", *off]
    report = subprocess.run([*command, "-o", "json"], capture_output=True, check=True).stdout
    assert json.loads(report)["general"]["valid_requests"] == lines


def with_umplugin(path: Path) -> int:
    settings = Settings()
    return len(student_events_of(read_courses([path], settings)[0], settings.sessions.gap_minutes).session)


def measure(folder: Path, lines: int) -> tuple[float, float]:
    path = folder / "access.log"
    views = write_log(path, lines)
    assert with_umplugin(path) == views
    return best_seconds(lambda: with_goaccess(path, lines)), best_seconds(lambda: with_umplugin(path))


if __name__ == "__main__":
    race(measure, "GoAccess", "lines", 2_000_000)
