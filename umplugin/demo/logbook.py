"""Turns simulated clicks into rows of Moodle's standard log."""

import numpy as np
import pandas as pd

from umplugin.demo.campus import SYSTEM_CONTEXT
from umplugin.demo.cohort import Cohort
from umplugin.demo.layout import Layout
from umplugin.demo.routines import EVENTS, GRADED, LOG_IN
from umplugin.demo.schema import COLUMNS, LOG

_ORIGINS = ("web", "ws", "cli")
_OBJECT_TABLES = {
    "discussion": "forum_discussions",
    "post": "forum_posts",
    "chapter": "book_chapters",
    "attempt": "quiz_attempts",
}


def _describe(event: str) -> dict[str, str | int | None]:
    component, name = event.split(":")
    target, action = name.rsplit("_", 1)
    own_table = component.removeprefix("mod_") if target == "course_module" else None
    return {
        "eventname": f"\\{component}\\event\\{name}",
        "component": component,
        "action": action,
        "target": target,
        "objecttable": _OBJECT_TABLES.get(target, own_table),
        "crud": "r" if action in ("viewed", "reviewed", "loggedin") else "c",
        "other": "null",
        "ip": "192.0.2.1",
    }


def course_log(
    clicks: pd.DataFrame, grades: pd.DataFrame, cohort: Cohort, layout: Layout, rng: np.random.Generator
) -> pd.DataFrame:
    """A course's log in compact form, where 0 stands for NULL."""
    event, activity, visit = (clicks[name].to_numpy() for name in ("event", "activity", "visit"))
    luck = rng.random(visit.max(initial=0) + 1)[visit]
    on_site, in_module = event == EVENTS.index(LOG_IN), activity >= 0
    context = np.where(in_module, layout.contexts[activity], layout.context)
    instance = np.where(in_module, layout.modules[activity], layout.course)
    is_student = clicks["person"].to_numpy() < cohort.students
    own = {
        "event": event,
        "timecreated": clicks["time"],
        "userid": cohort.user[clicks["person"]],
        "courseid": np.where(on_site, 0, layout.course),
        "contextid": np.where(on_site, SYSTEM_CONTEXT, context),
        "contextlevel": np.select([on_site, in_module], [10, 70], 50),
        "contextinstanceid": np.where(on_site, 0, instance),
        "objectid": clicks["object"],
        "origin": luck < 0.15,
        "relateduserid": 0,
        "realuserid": np.where(is_student & (luck > 0.999), cohort.user[cohort.teacher], 0),
    }
    by_cron = {
        "event": EVENTS.index(GRADED),
        "timecreated": grades["time"],
        "userid": -1,
        "courseid": layout.course,
        "contextid": layout.context,
        "contextlevel": 50,
        "contextinstanceid": layout.course,
        "objectid": grades["object"],
        "origin": _ORIGINS.index("cli"),
        "relateduserid": cohort.user[grades["person"]],
        "realuserid": 0,
    }
    return pd.DataFrame(
        {
            name: np.append(
                np.broadcast_to(own[name], len(clicks)), np.broadcast_to(by_cron[name], len(grades))
            ).astype(np.int32)
            for name in own
        }
    )


def site_log(course_logs: list[pd.DataFrame]) -> pd.DataFrame:
    """The log table. Courses are interleaved by time, as on a live site."""
    compact = pd.concat(course_logs, ignore_index=True)
    compact = compact.take(np.argsort(compact["timecreated"].to_numpy(), kind="stable"))
    log = {name: compact[name].array for name in compact}
    event = compact["event"].to_numpy()
    for name, values in pd.DataFrame(map(_describe, EVENTS)).items():
        log[name] = pd.Categorical(values).take(event)
    for name in ("objectid", "relateduserid", "realuserid"):
        ids = compact[name].to_numpy()
        log[name] = pd.arrays.IntegerArray(ids, ids == 0)
    log["origin"] = pd.Categorical(_ORIGINS).take(compact["origin"].to_numpy())
    log["edulevel"] = pd.array(np.where(compact["courseid"] > 0, 2, 0), "int8")
    is_anonymous = np.array([name.startswith("mod_feedback") for name in EVENTS])
    log["anonymous"] = pd.array(is_anonymous[event], "int8")
    ordered = {column.name: log[column.name] for column in COLUMNS[LOG]}
    return pd.DataFrame({"id": np.arange(1, len(event) + 1)} | ordered, copy=False)
