"""The service over HTTP: a portlet's cost beside class size and /health, and 50 clients during runs."""

import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import HTTPConnection
from itertools import count, product
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import urlencode, urlsplit

import jwt

from benchmarks.harness import print_table
from umplugin.core.days import DAY
from umplugin.demo import Site, simulate, write_sqlite
from umplugin.store import Store
from umplugin.store.encoding import Encoded

SECRET = secrets.token_hex(32)
COMMAND = [sys.executable, "-m", "umplugin"]
COURSE = "2"
SIZES = (60, 2000)
ROUNDS = 300
# One client here sends in a minute what a person might in a year.
NO_LIMITS = {f"UMPLUGIN_SERVE__{kind}_PER_MINUTE": "1000000" for kind in ("READS", "WRITES", "DOWNLOADS")}
TEACHER = {"sub": "2", "role": "teacher", "groups": None, "grades": True}


@dataclass
class Server:
    address: str
    process: int

    def __call__(self) -> HTTPConnection:
        return HTTPConnection(self.address, timeout=60)

    def megabytes(self) -> float:
        return (
            int(Path(f"/proc/{self.process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        )


@contextmanager
def serving(store: Path) -> Iterator[Server]:
    variables = os.environ | NO_LIMITS | {"UMPLUGIN_SECRET": SECRET}
    arguments = [*COMMAND, "serve", "--store", str(store), "--port", "0"]
    with subprocess.Popen(arguments, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = urlsplit(server.stdout.readline().split()[-1])
            yield Server(address.netloc, server.pid)
        finally:
            server.terminate()


def signed(claims: Mapping[str, Any]) -> dict[str, str]:
    token = jwt.encode({"course": COURSE, "lang": "en", "exp": time.time() + 60, **claims}, SECRET)
    return {"Authorization": f"Bearer {token}", "Content-Type": "application/x-www-form-urlencoded"}


def call(
    connection: HTTPConnection, claims: Mapping[str, Any], path: str, form: Mapping[str, str] | None = None
) -> tuple[int, bytes]:
    body = urlencode(form).encode() if form else None
    connection.request("POST" if form else "GET", f"/courses/{COURSE}/{path}", body, signed(claims))
    response = connection.getresponse()
    # Each showing of a form has a random mark.
    return response.status, re.sub(rb'name="seen" value="[^,]*', b"", response.read())


def run(source: str, store: Path, as_of: int) -> None:
    moment = datetime.fromtimestamp(as_of, UTC).isoformat()
    arguments = ["run", source, "--store", str(store), "--course", COURSE, "--as-of", moment]
    subprocess.run([*COMMAND, *arguments], check=True, stdout=subprocess.DEVNULL)


@dataclass
class Outcome:
    reads: int = 0
    writes: int = 0
    failed: int = 0
    mixed: int = 0
    lost: int = 0


def during_runs(site: Site, source: str, store: Path, clients: int, runs: int) -> Outcome:
    """Runs alternate between two as-of times, so each page must equal what one of them gives at rest."""
    students = site.students["user"][site.students["course"] == COURSE].tolist()[: clients // 2]
    times, paths = (site.as_of - 21 * DAY, site.as_of), ("portlet", "overview", "students", "export/students")
    stop = Event()
    with serving(store) as connect, ThreadPoolExecutor(clients) as pool:
        whole = set()
        for as_of in times:
            run(source, store, as_of)
            whole |= {call(connect(), TEACHER, path)[1] for path in paths}
        assert len(whole) == len(times) * len(paths)

        def read(first: int) -> Counter[str]:
            tally: Counter[str] = Counter()
            while not stop.is_set():
                status, page = call(connect(), TEACHER, paths[(first + tally["reads"]) % len(paths)])
                tally.update(reads=1, failed=int(status != 200), mixed=int(page not in whole))
            return tally

        def write(user: str) -> Counter[str]:
            tally: Counter[str] = Counter()
            student = {"sub": user, "role": "student"}
            for number in count():
                saved, _ = call(connect(), student, "context", {"about": f"Answer {number}"})
                last = stop.is_set()
                status, model = call(connect(), student, f"students/{user}/model.json")
                lost = status != 200 or json.loads(model)["context"] != {"about": f"Answer {number}"}
                tally.update(writes=1, failed=int((saved, status) != (303, 200)), lost=int(lost))
                if last:
                    break
            return tally

        jobs = [pool.submit(write, user) for user in students]
        jobs += [pool.submit(read, number) for number in range(clients - len(jobs))]
        try:
            for number in range(runs):
                run(source, store, times[number % len(times)])
        finally:
            stop.set()
        return Outcome(**sum((job.result() for job in jobs), Counter()))


def milliseconds(connection: HTTPConnection, path: str, headers: dict[str, str]) -> float:
    started = time.perf_counter()
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    assert response.status == 200
    return 1000 * (time.perf_counter() - started)


def portlet_times(sites: Mapping[int, Site], stores: Mapping[int, Path]) -> dict[tuple[str, int], float]:
    """Medians on one kept-alive connection. The cases take turns, so that other load falls on all alike."""
    samples: dict[tuple[str, int], list[float]] = {}
    with ExitStack() as servers:
        connections = {size: servers.enter_context(serving(stores[size]))() for size in SIZES}

        def measure(case: str, size: int, claims: Mapping[str, Any] | None) -> None:
            path, headers = (f"/courses/{COURSE}/portlet", signed(claims)) if claims else (case, {})
            samples.setdefault((case, size), []).append(milliseconds(connections[size], path, headers))

        for number, size in product(range(ROUNDS), SIZES):
            students = sites[size].students
            measure("/health", size, None)
            measure("teacher", size, TEACHER)
            measure("tutor of two teams", size, TEACHER | {"groups": list(students["group"].unique()[:2])})
            measure("each student in turn", size, {"sub": students["user"][number % size], "role": "student"})
        for _, size in product(range(ROUNDS // 10), SIZES):
            results = Store(stores[size]).results
            info = results.info(COURSE)
            assert info
            # Marks the results as new, which empties whatever the service remembers of them.
            results.write(info, Encoded(), keep_others=True)
            measure("teacher, first after a run", size, TEACHER)
    return {key: statistics.median(values) for key, values in samples.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sites = {size: simulate(size, days=74) for size in SIZES}
        sources = {size: write_sqlite(sites[size], Path(folder, f"{size}.sqlite")) for size in SIZES}
        stores = {size: Path(folder, f"store-{size}") for size in SIZES}
        for size in SIZES:
            run(sources[size], stores[size], sites[size].as_of)
        times = portlet_times(sites, stores)
        small, large = SIZES
        print_table(
            ["Portlet", f"{small} students, ms", f"{large} students, ms", "Ratio", "Share of /health's rate"],
            (
                [case, times[case, small], taken, taken / times[case, small], times["/health", large] / taken]
                for (case, size), taken in times.items()
                if size == large
            ),
        )
        outcome = during_runs(sites[small], sources[small], stores[small], clients=50, runs=4)
        print()
        print_table(list(vars(outcome)), [list(vars(outcome).values())])


if __name__ == "__main__":
    main()
