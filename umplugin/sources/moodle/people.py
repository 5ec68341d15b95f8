"""Who is in a course, in which role and in which groups."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from umplugin.core.phrases import Phrase, phrase
from umplugin.sources.moodle.enrolments import Seen, current_enrolments, enrolled_at
from umplugin.sources.moodle.permissions import STAFF_CAPABILITIES, Permissions
from umplugin.sources.moodle.person_names import PersonName, person_name
from umplugin.sources.moodle.records import Records, frame


class People:
    def __init__(self, records: Records, seen: Seen) -> None:
        self.records, self._seen = records, seen
        facts, course = records.facts, records.course
        inherited = facts.holders_above(course)
        self.names = facts.administrators | {holder.user: holder.name for holder in inherited}
        # When each enrolment starts by its date, and when it really did.
        self.began: dict[int, int] = {}
        self.enrolled: dict[int, int] = {}
        self.suspended = {row.userid for row in records["enrolments"] if row.suspended}
        for row in records["enrolments"]:
            self.names[row.userid] = person_name(row, facts.config)
            began, enrolled = row.timestart or row.timecreated, enrolled_at(row)
            self.began[row.userid] = min(began, self.began.get(row.userid, began))
            self.enrolled[row.userid] = min(enrolled, self.enrolled.get(row.userid, enrolled))

        roles: dict[int, set[int]] = defaultdict(lambda: set(facts.ids("defaultuserroleid")))
        for role, user in (*(row[1:] for row in records["roles"]), *(holder[:2] for holder in inherited)):
            roles[user].add(role)
        self._with_roles: dict[frozenset[int], set[int]] = defaultdict(set)
        for user, held in roles.items():
            self._with_roles[frozenset(held)].add(user)
        self._permissions = Permissions(facts.rules_in(course))
        gradebook = set(facts.ids("gradebookroles"))
        self._graded = {user for user, held in roles.items() if held & gradebook and user in self.began}
        self.staff = self._teaching(gradebook) | facts.administrators.keys()
        candidates = self._graded - self.staff
        enrolments = [row for row in records["enrolments"] if row.userid in candidates]
        self.students = frozenset(current_enrolments(enrolments, course.enddate, records.as_of, seen))

        self.by_group: dict[int, set[int]] = defaultdict(set)
        for _, group, user in records["members"]:
            if user in self.began:
                self.by_group[group].add(user)
        self.groups_of_grouping: dict[int, list[int]] = defaultdict(list)
        for row in records["groupings"]:
            self.groups_of_grouping[row.id].append(row.groupid)
        self._profiles: dict[str, dict[str, dict[int, str]]] = {}

    def allowed(self, capability: str, activity: int = 0) -> set[int]:
        allows = self._permissions.allows
        return set().union(
            *(users for roles, users in self._with_roles.items() if allows(roles, capability, activity))
        )

    def groups_in(self, grouping: int) -> list[int]:
        """Grouping 0 holds every group."""
        return self.groups_of_grouping.get(grouping, []) if grouping else list(self.by_group)

    def members(self, group: int) -> set[int]:
        return self.by_group.get(group, set())

    def profiles(self, kind: str) -> dict[str, dict[int, str]]:
        """By field and user, the standard ("sf") or custom ("cf") fields that restrictions ask about."""
        if kind not in self._profiles:
            fields = self._profiles[kind] = defaultdict(dict)
            for user, field, value in self.records.guarded(
                "standard_profiles" if kind == "sf" else "custom_profiles"
            ):
                fields[field][user] = value or ""
        return self._profiles[kind]

    def why_no_students(self) -> Phrase | None:
        if self.students or not (self.began.keys() | self._seen.keys()) - (self.staff - self._graded):
            return None
        if not self._graded:
            return phrase("Nobody who is enrolled here has a role that the gradebook counts as a student's.")
        if self._graded <= self.staff:
            return phrase(
                "Everyone with a student's role may also teach, grade or read reports here, "
                "and counts as staff."
            )
        return phrase("Every student's enrolment is suspended, has ended or has not begun.")

    def frames(self, met: Iterable[int]) -> dict[str, Any]:
        """The enrolled, and those of the site's other staff who were `met` in the log or the forums."""
        records, plain = self.records, self.records.plain
        finished = {row.userid: row.timecompleted for row in records["finished"]}
        last_access = {row.userid: row.timeaccess for row in records["last_access"]}
        people = (
            (*self._person(user), finished.get(user, 0), last_access.get(user, 0))
            for user in sorted(self.began.keys() | self.staff.intersection(met))
        )
        # Such a group, say for extra time, still opens activities and moves deadlines, but is no team.
        hidden = {row.id: row.hidden for row in records["private_groups"]}
        groups = [(row.id, plain(row.name)) for row in records["groups"] if not hidden.get(row.id)]
        groupings = (row for row in records["groupings"] if row.groupid not in hidden)
        return {
            "people": frame(
                "user name full_name first_name role suspended enrolled unlogged finished last_access", people
            ),
            "groups": frame(
                "group name may_be_team", ((str(id), name, id not in hidden) for id, name in groups)
            ),
            "members": self._members(id for id, _ in groups),
            "hidden_members": self._members(filter(hidden.get, hidden)),
            "groupings": frame(
                "grouping name group", ((str(row.id), plain(row.name), str(row.groupid)) for row in groupings)
            ),
        }

    def _teaching(self, gradebook: set[int]) -> set[int]:
        """A capability that the site gives to its ordinary students marks nobody as staff."""
        held = [roles for roles in self._with_roles if roles & gradebook]
        commonest = max(held, key=lambda roles: len(self._with_roles[roles]), default=frozenset())
        ordinary = commonest.intersection([*gradebook, *self.records.facts.ids("defaultuserroleid")])
        given = [name for name in STAFF_CAPABILITIES if self._permissions.allows(ordinary, name)]
        # Where the gradebook counts teachers too, they may be all there is.
        telling = set(STAFF_CAPABILITIES).difference(() if STAFF_CAPABILITIES[0] in given else given)
        return set().union(*map(self.allowed, telling))

    def _members(self, groups: Iterable[int]) -> Any:
        return frame(
            "group user", ((str(id), str(user)) for id in groups for user in sorted(self.members(id)))
        )

    def _person(self, user: int) -> tuple[Any, ...]:
        role = "staff" if user in self.staff else "student" if user in self.students else "other"
        shown, full, first = self.names.get(user, PersonName())
        enrolled, records = self.enrolled.get(user, 0), self.records
        unlogged = (
            max(enrolled, records.course.startdate) < records.facts.times(records.as_of)["unlogged_before"]
        )
        return (
            str(user),
            shown,
            "" if full == shown else full,
            first,
            role,
            user in self.suspended,
            enrolled,
            unlogged,
        )
