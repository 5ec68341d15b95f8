"""Reading a Logs download into a course, against the few lines of pandas that people write for it."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import best_seconds, race
from umplugin.settings import Settings
from umplugin.sources.files import read_courses

HEADER = "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,IP address"
# Context, component, event name and description, each with its share of the rows.
EVENTS = {
    '"Course: Invented course",System,"Course viewed","{who} viewed the course with id \'2\'."': 0.25,
    '"Page: Notes {cm}",Page,"Course module viewed",'
    "\"{who} viewed the 'page' activity with {module}.\"": 0.35,
    '"Forum: Café {cm}",Forum,"Discussion viewed","{who} has viewed the discussion with id \'{n}\' in the '
    'forum with {module}."': 0.25,
    '"Forum: Café {cm}",Forum,"Post created","{who} has created the post with id \'{row}\' in the '
    "discussion with id '{n}' in the forum with {module}.\"": 0.05,
    '"Book: Handbook {cm}",Book,"Chapter viewed","{who} viewed the chapter with id \'{chapter}\' for the '
    'book with {module}."': 0.1,
}


def write_download(path: Path, rows: int) -> None:
    """An invented course of twelve weeks with 500 rows a person, newest first."""
    random = np.random.default_rng(0)
    times = np.sort(random.integers(1_757_887_200, 1_765_148_400, rows))[::-1]
    kinds = random.choice(len(EVENTS), rows, p=list(EVENTS.values()))
    users, numbers = random.integers(10, 10 + rows // 500, rows), random.integers(1, 2000, rows)
    templates = list(EVENTS)
    with path.open("w", encoding="utf-8-sig") as file:
        print(HEADER, file=file)
        columns = (column.tolist() for column in (times, kinds, users, numbers))
        for row, (time, kind, user, n) in enumerate(zip(*columns, strict=True)):
            cm = 100 * (0, 1, 2, 2, 3)[kind] + n % 20
            who, module = f"The user with id '{user}'", f"course module id '{cm}'"
            event = templates[kind].format(who=who, module=module, cm=cm, n=n, row=row, chapter=n % 200 + 1)
            when = datetime.fromtimestamp(time, UTC).strftime("%d/%m/%y, %H:%M:%S").lstrip("0")
            print(f'"{when}","Student Nº{user}",-,{event},web,192.0.2.{user % 250}', file=file)


def with_pandas(path: Path) -> int:
    log = pd.read_csv(path)
    log["time"] = pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M:%S")
    log["user"] = log["Description"].str.extract(r"user with id '(\d+)'", expand=False)
    log["item"] = log["Description"].str.extract(r"course module id '(\d+)'", expand=False)
    return len(log)


def with_umplugin(path: Path) -> int:
    return len(read_courses([path], Settings(timezone="Europe/Madrid"))[0].events)


def measure(folder: Path, rows: int) -> tuple[float, float]:
    path = folder / "logs.csv"
    write_download(path, rows)
    assert with_umplugin(path) == rows
    return best_seconds(lambda: with_pandas(path)), best_seconds(lambda: with_umplugin(path))


if __name__ == "__main__":
    race(measure, "pandas", "rows", 1_000_000)
