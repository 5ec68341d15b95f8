"""What follows from Moodle's log rows, whether they came in a download, a dump or a backup."""

import numpy as np
import pandas as pd

from umplugin.sources.bulk_rows import WRITTEN_IN_BULK, bulk_rows
from umplugin.sources.files.labels import Mask, combinations, from_numbers, labelled, relabel, where
from umplugin.sources.files.log_people import find_people, resets_in, students_in
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.moodle.log_rows import AUDIT, NO_USER, REASONS
from umplugin.sources.moodle.outline import HOME
from umplugin.sources.moodle_events import action_of, is_audit, is_deed, is_echo

GUEST_ID = "1"
# Why rows are left out.
ANONYMOUS, LOGGED_IN_AS, AUTOMATIC, GUEST = (REASONS[code] for code in (-1, -2, -3, NO_USER))


def log_part(file: str, rows: pd.DataFrame, items: pd.DataFrame, reading: Reading) -> CoursePart:
    """`rows` are oldest first. They have a time, an object number, and categoricals: user, related, item,
    dropped, and event, such as "mod_forum/post_created". `items` has item, name and kind.
    """
    rows = rows.assign(dropped=_left_out(rows))
    action = relabel(rows["event"], action_of)
    item, chapters = _items_of(rows, action)
    events = rows[["user", "time", "object", "dropped"]].assign(
        action=action, item=item, echo=where(rows["event"], is_echo)
    )
    kept = where(rows["dropped"], "".__eq__)
    people = find_people(rows, kept, reading)
    items = _complete_items(
        items, chapters, rows, kept & where(rows["user"], students_in(people).__contains__)
    )
    return CoursePart(
        file, {"events": events, "items": items}, people, has_outsiders=True, resets=resets_in(rows)
    )


def _left_out(rows: pd.DataFrame) -> pd.Categorical:
    dropped = rows["dropped"].array
    audit = where(rows["event"], is_audit)
    own = np.flatnonzero((dropped == "") & (rows["user"] != "").to_numpy() & ~audit)
    user, event = (rows[name].array.codes[own] for name in ("user", "event"))
    bulk = own[bulk_rows(rows["time"].to_numpy()[own], user, event, where(rows["event"], is_deed)[own])]
    codes = dropped.codes.astype(np.int16)
    codes[bulk] = len(dropped.categories)
    codes[audit] = len(dropped.categories) + 1
    return labelled(codes, [*dropped.categories, WRITTEN_IN_BULK, REASONS[AUDIT]])


def _items_of(rows: pd.DataFrame, action: pd.Categorical) -> tuple[pd.Categorical, list[tuple[str, str]]]:
    """Each row's item, with the home page and books' chapters set apart, and those chapters."""
    item = pd.Categorical(rows["item"])
    in_chapter = where(rows["event"], lambda event: event.endswith(("/chapter_viewed", "/chapter_printed")))
    in_chapter &= (rows["object"].to_numpy() > 0) & (item != "")
    numbers, chapters = combinations(item[in_chapter], from_numbers(rows["object"].to_numpy()[in_chapter]))
    codes = item.codes.astype(np.int32)
    codes[action == "view_course"] = len(item.categories)
    codes[in_chapter] = len(item.categories) + 1 + numbers
    return labelled(codes, [*item.categories, HOME, *map(":".join, chapters)]), chapters


def _complete_items(
    items: pd.DataFrame, chapters: list[tuple[str, str]], rows: pd.DataFrame, by_students: Mask
) -> pd.DataFrame:
    deleted = set(rows["item"][where(rows["event"], "core/course_module_deleted".__eq__)])
    # A log does not say what is hidden, but whatever no student opened may be.
    opened = set(rows["item"][by_students].unique())
    found = {HOME: {"item": HOME, "name": "Course page", "kind": "course", "open_to": "all", "listed": True}}
    for item in items.to_dict("records"):
        id, kind = item["item"], item["kind"]
        closed = id in deleted or item.get("open_to") == "none"
        url = f"/mod/{kind}/view.php?id={id}" if kind and id.isdecimal() else ""
        state = {"open_to": "none" if closed else "all", "listed": id in opened, "url": url}
        found[id] = {"item": id, "name": item["name"], "kind": kind, **state}
    for id, chapter in sorted(chapters, key=lambda pair: (pair[0], int(pair[1]))):
        book = found.get(id, {"name": id})
        url = f"/mod/book/view.php?id={id}&chapterid={chapter}"
        own = {"item": f"{id}:{chapter}", "name": f"{book['name']}, chapter #{chapter}", "url": url}
        found[f"{id}:{chapter}"] = book | own | {"kind": "chapter", "parent": id}
    return pd.DataFrame(found.values()).fillna({"parent": "", "url": "", "open_to": "all", "listed": True})
