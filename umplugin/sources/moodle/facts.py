"""What holds for the whole site, read once in a run."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from umplugin.sources.moodle.person_names import PersonName, person_name
from umplugin.sources.moodle.queries import Queries
from umplugin.sources.moodle.schema import CONFIG_NAMES

_MODULE_CONTEXT = 70
# Beside mod/NAME:view, which Moodle asks of every activity that defines it.
_OPENING = {"book": "read", "forum": "viewdiscussion", "wiki": "viewpage"}


class Holder(NamedTuple):
    role: int
    user: int
    name: PersonName


class Denial(NamedTuple):
    """A role may not open one activity or, with activity 0, any of a kind."""

    role: int
    kind: str
    activity: int


@dataclass(frozen=True)
class Facts:
    config: dict[str, str]
    log_enabled: bool
    # The enabled kinds of activity, by id.
    kinds: dict[int, str]
    administrators: dict[int, PersonName]
    deleted_users: frozenset[int]
    # By context. A denial on one activity is filed under its course's.
    holders: dict[int, list[Holder]]
    denials: dict[int, list[Denial]]

    def ids(self, name: str) -> list[int]:
        return _numbers(self.config.get(name, ""))

    def is_older_than(self, version: int) -> bool:
        return any(own < version for own in self.ids("version")[:1])

    def holders_above(self, course: Any) -> list[Holder]:
        return [holder for context in contexts(course) for holder in self.holders.get(context, ())]

    def denials_in(self, course: Any) -> list[Denial]:
        return [denial for context in contexts(course) for denial in self.denials.get(context, ())]

    @property
    def timezone(self) -> str:
        """Empty where Moodle follows its server's clock (99)."""
        return _known_zone(self.config.get("timezone", ""))


def read_facts(queries: Queries, forced: Mapping[str, str]) -> Facts:
    config = dict(map(tuple, queries.guarded_rows("config", names=CONFIG_NAMES)))
    config |= {name: forced[name] for name in CONFIG_NAMES if name in forced}
    # Moodle salts some keys with it, and facts travel to other machines.
    if secret := config.get("siteidentifier"):
        config["siteidentifier"] = hashlib.sha256(secret.encode()).hexdigest()[:32]
    kinds = {row.id: row.name for row in queries.rows("modules") if row.visible}
    holders, denials = defaultdict(list), defaultdict(list)
    for row in queries.rows("inherited_roles"):
        holders[row.contextid].append(Holder(row.roleid, row.userid, person_name(row, config)))
    kind_of = {
        f"mod/{kind}:{action}": kind
        for kind in kinds.values()
        for action in ("view", _OPENING.get(kind, "view"))
    }
    for row in queries.rows("denials", capabilities=list(kind_of)):
        single = row.contextlevel == _MODULE_CONTEXT
        for context in contexts(row)[-2:-1] if single else [row.contextid]:
            denials[context].append(Denial(row.roleid, kind_of[row.capability], row.instanceid * single))
    administrators = queries.rows("administrators", users=_numbers(config.get("siteadmins", "")))
    stores = queries.guarded_rows("log_stores")
    return Facts(
        config=dict(sorted(config.items())),
        log_enabled="logstore_standard_log" in queries.tables
        and all("logstore_standard" in row.value.split(",") for row in stores),
        kinds=kinds,
        administrators={row.userid: person_name(row, config) for row in administrators},
        deleted_users=frozenset(user for (user,) in queries.rows("deleted_users")),
        holders=dict(holders),
        denials=dict(denials),
    )


def contexts(row: Any) -> list[int]:
    """The contexts from the system's down to the row's own."""
    return _numbers(row.path or "")


def machine_timezone() -> str:
    linked = str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    return _known_zone(os.environ.get("TZ", linked).lstrip(":")) or "UTC"


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return ""


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]
