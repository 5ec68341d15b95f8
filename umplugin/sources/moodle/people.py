"""Who is in a course, in which role and in which groups."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from umplugin.sources.moodle.person_names import PersonName, person_name
from umplugin.sources.moodle.records import Records, frame


class People:
    def __init__(self, records: Records) -> None:
        self.records = records
        facts = records.facts
        inherited = facts.holders_above(records.course)
        self.names = facts.administrators | {holder.user: holder.name for holder in inherited}
        self.by_role: dict[int, set[int]] = defaultdict(set)
        for role, user in (*(row[1:] for row in records["roles"]), *(holder[:2] for holder in inherited)):
            self.by_role[role].add(user)

        self.began: dict[int, int] = {}
        self.suspended, active = set(), set()
        for row in records["enrolments"]:
            self.names[row.userid] = person_name(row, facts.config)
            self.began[row.userid] = min(row.began, self.began.get(row.userid, row.began))
            if row.suspended:
                self.suspended.add(row.userid)
            if row.active:
                active.add(row.userid)

        graded = set(facts.ids("gradebookroles"))
        self.staff = self.holding(self.by_role.keys() - graded) | facts.administrators.keys()
        self.students = frozenset((self.holding(graded) & active) - self.staff)

        self.by_group: dict[int, set[int]] = defaultdict(set)
        for _, group, user in records["members"]:
            if user in self.began:
                self.by_group[group].add(user)
        self.groups_of_grouping: dict[int, list[int]] = defaultdict(list)
        for row in records["groupings"]:
            self.groups_of_grouping[row.id].append(row.groupid)

    def groups_in(self, grouping: int) -> list[int]:
        """Grouping 0 holds every group."""
        return self.groups_of_grouping.get(grouping, []) if grouping else list(self.by_group)

    def members(self, group: int) -> set[int]:
        return self.by_group.get(group, set())

    def frames(self, met: Iterable[int]) -> dict[str, Any]:
        """The enrolled, and those of the site's other staff who were `met` in the log or the forums."""
        users = sorted(self.began.keys() | self.staff.intersection(met))
        records, plain = self.records, self.records.plain
        # Such a group, say for extra time, still opens activities and moves deadlines, but is no team.
        private = {row.id for row in records["private_groups"]}
        groups = [(row.id, plain(row.name)) for row in records["groups"] if row.id not in private]
        members = ((str(id), str(user)) for id, _ in groups for user in sorted(self.members(id)))
        groupings = (row for row in records["groupings"] if row.groupid not in private)
        return {
            "people": frame("user name full_name role suspended enrolled", map(self._person, users)),
            "groups": frame("group name", ((str(id), name) for id, name in groups)),
            "members": frame("group user", members),
            "groupings": frame(
                "grouping name group", ((str(row.id), plain(row.name), str(row.groupid)) for row in groupings)
            ),
        }

    def _person(self, user: int) -> tuple[str, str, str, str, bool, int]:
        role = "staff" if user in self.staff else "student" if user in self.students else "other"
        shown, full = self.names.get(user, PersonName())
        return (
            str(user),
            shown,
            "" if full == shown else full,
            role,
            user in self.suspended,
            self.began.get(user, 0),
        )

    def holding(self, roles: Iterable[int]) -> set[int]:
        return {user for role in roles for user in self.by_role.get(role, ())}
