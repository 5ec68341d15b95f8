"""What holds for the whole site, read once in a run."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from umplugin.core.days import DAY
from umplugin.sources.moodle.permissions import ALLOW, STAFF_CAPABILITIES, Rule, to_hand_in, to_open
from umplugin.sources.moodle.person_names import PersonName, person_name
from umplugin.sources.moodle.queries import Queries
from umplugin.sources.moodle.schema import CONFIG_NAMES

_SYSTEM_CONTEXT, _MODULE_CONTEXT = 10, 70


class Holder(NamedTuple):
    role: int
    user: int
    name: PersonName


@dataclass(frozen=True)
class Facts:
    config: dict[str, str]
    log_enabled: bool
    # The enabled kinds of activity, by id.
    kinds: dict[int, str]
    administrators: dict[int, PersonName]
    deleted_users: frozenset[int]
    # By context. A rule for one activity is filed under its course's, and the roles' definitions under 0.
    holders: dict[int, list[Holder]]
    rules: dict[int, list[Rule]]
    # Moodle's external log store, if it is on: the name of its table.
    external_log: str | None = None
    # The time of the log's oldest row.
    log_begins: int = 0
    # The categories that are chosen in the block's settings; 0 stands for the whole site.
    turned_on: tuple[int, ...] = ()

    def ids(self, name: str) -> list[int]:
        return _numbers(self.config.get(name, ""))

    def is_older_than(self, version: int) -> bool:
        return any(own < version for own in self.ids("version")[:1])

    def holders_above(self, course: Any) -> list[Holder]:
        return [holder for context in contexts(course) for holder in self.holders.get(context, ())]

    def rules_in(self, course: Any) -> list[Rule]:
        return [rule for context in (0, *contexts(course)) for rule in self.rules.get(context, ())]

    def times(self, as_of: int) -> dict[str, int]:
        """The values that a course's queries take.

        A day is allowed between an enrolment and the first row.
        """
        return {"as_of": as_of, "log_begins": self.log_begins, "unlogged_before": self.log_begins - DAY}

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
    holders = defaultdict(list)
    for row in queries.rows("inherited_roles"):
        holders[row.contextid].append(Holder(row.roleid, row.userid, person_name(row, config)))
    administrators = queries.rows("administrators", users=_numbers(config.get("siteadmins", "")))
    plugins = dict(map(tuple, queries.guarded_rows("plugin_config")))
    stores = plugins.get("enabled_stores", "logstore_standard").split(",")
    return Facts(
        config=dict(sorted(config.items())),
        log_enabled="logstore_standard_log" in queries.tables and "logstore_standard" in stores,
        external_log=plugins.get("dbtable", "") if "logstore_database" in stores else None,
        turned_on=tuple(_numbers(plugins.get("categories") or "")),
        kinds=kinds,
        administrators={row.userid: person_name(row, config) for row in administrators},
        deleted_users=frozenset(user for (user,) in queries.rows("deleted_users")),
        holders=dict(holders),
        rules=_rules(queries, kinds.values(), _numbers(config.get("gradebookroles", ""))),
    )


def _rules(queries: Queries, kinds: Iterable[str], graded: list[int]) -> dict[int, list[Rule]]:
    for_students = sorted(set().union(*(to_open(kind) | to_hand_in(kind) for kind in kinds)))
    rules: dict[int, list[Rule]] = defaultdict(list)
    for row in queries.rows("permissions", capabilities=[*STAFF_CAPABILITIES, *for_students]):
        rule = Rule(row.roleid, row.capability, row.permission)
        if row.contextlevel == _MODULE_CONTEXT:
            for course in contexts(row)[-2:-1]:
                rules[course].append(rule._replace(activity=row.instanceid))
        else:
            rules[0 if row.contextlevel == _SYSTEM_CONTEXT else row.contextid].append(rule)
    # Not every activity defines each of these, and a backup has no definitions at all.
    defined = {rule.capability for rule in rules[0] if rule.permission == ALLOW}
    usual = [Rule(role, name, ALLOW) for name in for_students if name not in defined for role in graded]
    if defined.isdisjoint(STAFF_CAPABILITIES):
        usual += [Rule(role, STAFF_CAPABILITIES[0], ALLOW) for (role,) in queries.rows("staff_roles")]
    return {**rules, 0: usual + rules[0]}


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
