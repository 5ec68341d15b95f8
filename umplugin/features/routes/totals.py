"""Material, moves and funnels, summed over the students in view."""

from collections import Counter, defaultdict
from collections.abc import Callable

from umplugin.core.roster import PEOPLE
from umplugin.core.table import Reader, Row, Table
from umplugin.features import routes as tables
from umplugin.features.reading import RECEPTION

# More names than this are for the Students page.
NAMED_LEAVERS = 12


def material(reader: Reader) -> list[Row]:
    """The least opened first."""
    students = sum(row["role"] == "student" for row in reader.rows(PEOPLE))
    counts = {item["item"]: Counter[str]() for item in reader.rows(tables.MATERIAL_ITEMS)}
    for table, sums in (
        (tables.STUDENT_ITEMS, "sum(opened) AS opened, sum(NOT opened) AS barred"),
        (
            RECEPTION,
            "total(liked) AS liked, count(liked) AS judged, total(skimmed) AS skimmed, "
            "count(skimmed) AS timed",
        ),
    ):
        for row in reader.select(table, f"SELECT item, {sums} FROM facts GROUP BY item"):
            counts.get(row["item"], Counter()).update(
                {name: int(row[name]) for name in row if name != "item"}
            )
    totals = [
        {"item": item["item"], "name": item["name"], "opened": own["opened"], "students": able}
        | {"share": own["opened"] / able}
        | {
            name: own[name] if own[of] or not own["opened"] else None
            for name, of in (("liked", "judged"), ("skimmed", "timed"))
        }
        | item
        | {"judged": own["judged"], "timed": own["timed"]}
        for item, own in zip(reader.rows(tables.MATERIAL_ITEMS), counts.values(), strict=True)
        if (able := students - own["barred"])
    ]
    return sorted(totals, key=lambda row: row["share"])


def progress(reader: Reader) -> list[Row]:
    students = Counter(row["stages"] for row in reader.rows(tables.STUDENT_STAGES))
    found = []
    for place, stage in enumerate(reader.rows(tables.STAGES)):
        counts = Counter[str]()
        for stages, count in students.items():
            if stages[place] != tables.BARRED:
                counts["students"] += count
                counts["this_far"] += count * (furthest := stages.rfind(tables.BEEN) >= place)
                counts["skipped"] += count * (furthest and stages[place] == tables.NOT_BEEN)
                counts["stopped"] += count * stops_before(stages, place)
        sums = {name: counts[name] for name in ("students", "this_far", "skipped", "stopped")}
        found.append({"stage": place + 1, "name": stage["name"], **sums, "settled": stage["settled"]})
    return found


def stops_before(stages: str, place: int) -> bool:
    """Whether this is the first stage that is open to a student after the furthest that they have been in."""
    return stages.find(tables.NOT_BEEN, stages.rfind(tables.BEEN) + 1) == place


def students_at(rows: Callable[[Table], list[Row]], choice: str) -> list[Row]:
    """Those who stopped before a step, as in "stage:2" or "path:2:NAME". Steps count from 0."""
    kind, step, path, *_ = (*choice.split(":", 2), "", "")
    if not (step.isdecimal() and len(step) < 5):
        return []
    if kind == "stage":
        return [row for row in rows(tables.STUDENT_STAGES) if stops_before(row["stages"], int(step))]
    return [
        row for row in rows(tables.PATH_STUDENTS) if (row["name"], row["eventual_steps"]) == (path, int(step))
    ]


def transitions(reader: Reader) -> list[Row]:
    """By the students who make each, so that one restless student does not lead the list."""
    query = """SELECT source, target, sum(times) AS count, count(*) AS students FROM facts
        GROUP BY source, target ORDER BY students DESC, count DESC, source, target"""
    labels = [stop["label"] for stop in reader.rows(tables.STOPS)]
    return [
        row | {end: labels[row[end]] for end in ("source", "target")}
        for row in reader.select(tables.STUDENT_MOVES, query)
    ]


def funnels(reader: Reader) -> list[Row]:
    parts = ("label", "strict", "weak", "eventual", "left", "most_went")
    return [
        dict(zip(tables.FUNNELS.columns, (path["name"], number, *map(step.get, parts)), strict=True))
        for path in funnels_of(reader.rows)
        for number, step in enumerate(path["steps"], 1)
    ]


def funnels_of(rows: Callable[[Table], list[Row]]) -> list[Row]:
    students = defaultdict(list)
    for row in rows(tables.PATH_STUDENTS):
        students[row["name"]].append(row)
    places = {row["label"]: place for place, row in enumerate(rows(tables.STOPS))}
    return [_funnel(path, students[path["name"]], places) for path in rows(tables.PATH_STEPS)]


def _funnel(path: Row, students: list[Row], places: dict[str, int]) -> Row:
    stopped: dict[str, dict[int, list[Row]]] = {
        way: defaultdict(list) for way in ("strict", "weak", "eventual")
    }
    for row in students:
        for way, by_steps in stopped.items():
            by_steps[row[f"{way}_steps"]].append(row)
    going_on = dict.fromkeys(stopped, len(students))
    steps = []
    for before, label in enumerate(path["steps"]):
        going_on = {way: count - len(stopped[way][before]) for way, count in going_on.items()}
        # Whoever never starts a path does not leave it.
        leaving, lost = (stopped[way][before] if before else [] for way in ("weak", "eventual"))
        went = Counter(sorted((row["went"] for row in leaving), key=lambda label: places.get(label, -1)))
        steps.append(
            {
                **going_on,
                "label": label,
                "after": path["steps"][before - 1],
                "left": len(leaving),
                "most_went": max(went, key=went.__getitem__, default=""),
                "ended": went.pop("", 0),
                "went": went.most_common(2),
                "lost": len(lost),
                "due": all(path.get("due", ())[: before + 1]),
                "named": [row["user"] for row in lost[:NAMED_LEAVERS]],
            }
        )
    losing = (step for step in steps if step["lost"] and step["due"])
    return {**path, "steps": steps, "drop": max(losing, key=lambda step: step["lost"], default=None)}
