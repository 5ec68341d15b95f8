"""The pages across courses over HTTP, for 5,000 courses and 100,000 students who take four each."""

import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import jwt
import pandas as pd

from benchmarks.harness import best_seconds, print_table
from benchmarks.service import COURSE, SECRET, run, serving
from umplugin.core.entries import Entry
from umplugin.demo import simulate, write_sqlite
from umplugin.features.attention import ATTENTION, WITHOUT_MARKS
from umplugin.features.campus import STANDINGS
from umplugin.features.contact import ASIDE, CONTACT
from umplugin.store import Store
from umplugin.store.encoding import encode

COURSES, STUDENTS, CLASS = 5000, 100_000, 80
PATHS = ["courses", "students", "students?students_page=1500", "students?students_find=ana"]
PATHS += ["export/courses", "export/students_across"]


def fill(folder: Path) -> Path:
    """One analysed course's standings and reasons, dealt out to other students.

    Half the flagged are contacted.
    """
    site = simulate(CLASS, days=63)
    run(write_sqlite(site, folder / "moodle.sqlite"), folder / "store", site.as_of)
    store, chance = Store(folder / "store"), random.Random(0)
    with store.results.reading(COURSE) as snapshot:
        info = snapshot.info
        frames = {
            table: pd.DataFrame(snapshot.rows(table), dtype=object)
            for table in (STANDINGS, ATTENTION, WITHOUT_MARKS)
        }
    own, names = frames[STANDINGS]["user"].tolist(), frames[STANDINGS]["name"].tolist()
    flagged = frames[STANDINGS]["user"][frames[STANDINGS]["marked_flagged"] == 1].tolist()
    seats = [
        user for _ in range(COURSES * CLASS // STUDENTS) for user in chance.sample(range(STUDENTS), STUDENTS)
    ]
    with store.results.transaction(), store.typed.transaction():
        for number in range(COURSES):
            id = str(int(COURSE) + number)
            users = dict(zip(own, map(str, seats[number * CLASS :][:CLASS]), strict=False))
            dealt = {table: frame.assign(user=frame["user"].map(users)) for table, frame in frames.items()}
            dealt[STANDINGS]["name"] = [f"{names[int(user) % len(names)]} {user}" for user in users.values()]
            encoded = encode(dealt)
            encoded.columns = info.columns
            store.results.write(replace(info, id=id, name=f"{info.name} {id}", run=""), encoded)
            for user in flagged[::2]:
                store.typed.put(
                    Entry(id, CONTACT, users[user], "1", {"kind": "other", "template": "", "shown": 0})
                )
            store.typed.put(Entry(id, ASIDE, users[flagged[-1]], "1", {"kind": "left", "until": 0}))
    return store.folder


def measure(store: Path) -> None:
    ids = Store(store).results.course_ids()
    viewers = {
        "The same rights in all": [{"courses": ids, "groups": None, "grades": True}],
        "No grades in half": [{"courses": ids[half::2], "groups": None, "grades": half} for half in (0, 1)],
    }
    with serving(store) as connect:

        def post(path: str, rights: list[dict]) -> None:
            claims = {
                "sub": "2",
                "course": None,
                "role": "manager",
                "across": rights,
                "exp": time.time() + 60,
            }
            body, connection = urlencode({"access_token": jwt.encode(claims, SECRET)}), connect()
            connection.request(
                "POST", f"/across/{path}", body, {"Content-Type": "application/x-www-form-urlencoded"}
            )
            response = connection.getresponse()
            assert response.read() and response.status == 200

        def row(path: str) -> tuple[object, ...]:
            seconds = [best_seconds(lambda rights=rights: post(path, rights)) for rights in viewers.values()]
            return path, *seconds, connect.megabytes()

        print_table(["Request", *(f"{name}, s" for name in viewers), "Service, MB"], map(row, PATHS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(fill(Path(folder)))
