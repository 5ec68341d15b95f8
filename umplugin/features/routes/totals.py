"""Material, moves and funnels, summed over the students in view."""

from collections import Counter, defaultdict
from collections.abc import Callable

from umplugin.core.roster import PEOPLE
from umplugin.core.table import Reader, Row, Table
from umplugin.features import routes as tables
from umplugin.features.reading import RECEPTION

# More names than this are for the download.
NAMED_LEAVERS = 8


def material(reader: Reader) -> list[Row]:
    """The least opened first."""
    students = sum(row["role"] == "student" for row in reader.rows(PEOPLE))
    counts = {item["item"]: Counter[str]() for item in reader.rows(tables.MATERIAL_ITEMS)}
    for table, sums in (
        (tables.STUDENT_ITEMS, "sum(opened) AS opened, sum(NOT opened) AS barred"),
        (RECEPTION, "sum(liked) AS liked, sum(skimmed) AS skimmed"),
    ):
        for row in reader.select(table, f"SELECT item, {sums} FROM facts GROUP BY item"):
            counts.get(row["item"], Counter()).update({name: row[name] for name in row if name != "item"})
    totals = [
        {"item": item["item"], "name": item["name"], "opened": own["opened"], "students": able}
        | {"share": own["opened"] / able, "liked": own["liked"], "skimmed": own["skimmed"]}
        | item
        for item, own in zip(reader.rows(tables.MATERIAL_ITEMS), counts.values(), strict=True)
        if (able := students - own["barred"])
    ]
    return sorted(totals, key=lambda row: row["share"])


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


def stopped_before(rows: Callable[[Table], list[Row]], path: str, step: int) -> list[Row]:
    """Those who in the end completed so many steps of a path, and no more."""
    return [row for row in rows(tables.PATH_STUDENTS) if (row["name"], row["eventual_steps"]) == (path, step)]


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
                "named": [row["user"] for row in lost[:NAMED_LEAVERS]],
            }
        )
    drop = max(steps, key=lambda step: step["lost"])
    return {**path, "steps": steps, "drop": drop if drop["lost"] else None}
