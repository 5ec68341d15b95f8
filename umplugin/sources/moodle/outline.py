"""A course's sections, activities and chapters in order, and who can open each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from umplugin.days import DAY
from umplugin.sources.moodle.availability import NOBODY, Gate, Place, Students
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.records import frame

HOME = "course"
_WEEK = 7 * DAY
_WITHOUT_A_PAGE = ("label", "subsection", "qbank")


class Item(NamedTuple):
    item: str
    name: str
    kind: str
    parent: str = ""
    section: str = ""
    url: str = ""
    listed: bool = False
    open_to: str = "none"


class Outline:
    def __init__(self, people: People) -> None:
        self.people = people
        self.records = records = people.records
        self.course = course = records.course
        self.sections: list[tuple[str, str, str, int]] = []
        home = Item(HOME, records.plain(course.fullname), "course", url=f"/course/view.php?id={course.id}")
        self.items = [home._replace(open_to="all")]
        self.admitted: dict[str, Students] = {}
        # An activity's item by its kind and instance.
        self.item_of: dict[tuple[str, int], str] = {}

        self._gate = Gate(people, records.as_of)
        self._kinds = records.facts.kinds
        self._denials = records.facts.denials_in(course)
        self._previous = 0
        self._unplaced = {row.id: row for row in records["activities"] if row.module in self._kinds}
        kinds = {self._kinds[row.module] for row in self._unplaced.values()}
        self._names = {kind: records.activity_names(kind) for kind in kinds}
        self._restrictions = {}
        if records.facts.config.get("enableavailability", "1") not in ("", "0"):
            self._restrictions = {
                (row.on_section, row.id): row.availability for row in records["restrictions"]
            }
        self._chapters = defaultdict(list)
        for chapter in records["chapters"]:
            self._chapters[chapter.bookid].append(chapter)
        sections = {row.id: row for row in records["sections"]}
        self._subsections = {
            row.instance: sections.pop(row.id) for row in records["subsections"] if row.id in sections
        }

        for section in sections.values():
            self._add_section(section, "", people.students)
        # On no section's list, so Moodle shows them nowhere.
        for activity in list(self._unplaced.values()):
            self._add_activity(activity, "", None)

    def team_grouping(self) -> str:
        """The grouping that most group forums use, else the course's default."""
        course = self.course
        used = Counter(
            row.groupingid
            for row in self.records["activities"]
            if self._kinds.get(row.module) == "forum"
            and row.groupingid
            and (course.groupmode if course.groupmodeforce else row.groupmode)
        )
        candidates = [grouping for grouping, _ in used.most_common()] + [course.defaultgroupingid]
        return next((str(id) for id in candidates if id in self.people.groups_of_grouping), "")

    def frames(self, met: Iterable[str]) -> dict[str, Any]:
        """With a row for each item `met` in the log that has since been deleted."""
        known = {item.item for item in self.items}
        gone = [_deleted(item) for item in sorted(set(met) - known)]
        some = (item.item for item in self.items if item.open_to == "some")
        chapters = {item.item.partition(":")[2]: item.item for item in self.items if item.parent}
        tagged = [(str(row.activity), row.rawname) for row in self.records["tags"]]
        tagged += [(chapters.get(str(row.chapter), ""), row.rawname) for row in self.records["chapter_tags"]]
        return {
            "sections": frame("section name parent start", self.sections),
            "items": frame(" ".join(Item._fields), self.items + gone),
            "access": frame(
                "item user", ((item, str(user)) for item in some for user in sorted(self.admitted[item]))
            ),
            "tags": frame("item tag", (pair for pair in tagged if pair[0] in known)),
        }

    def _add_section(self, section: Any, parent: str, outside: Students | None) -> None:
        """`outside` is who reaches the section; None where it is hidden from all."""
        weekly = self.course.format == "weeks" and section.place > 0 and not parent
        default = f"{'Week' if weekly else 'Section'} {section.place}" if section.place else "General"
        start = self.course.startdate + (section.place - 1) * _WEEK if weekly else 0
        self.sections.append((str(section.id), self.records.plain(section.name) or default, parent, start))
        inside = None
        if section.visible and outside is not None:
            restriction = self._restrictions.get((1, section.id))
            inside = outside & self._gate.admitted(restriction, Place(previous=self._previous))
        for id in section.contents.split(","):
            if id.isdecimal() and (activity := self._unplaced.get(int(id))):
                self._add_activity(activity, str(section.id), inside)

    def _add_activity(self, activity: Any, section: str, outside: Students | None) -> None:
        if self._unplaced.pop(activity.id, None) is None:
            return
        kind, item = self._kinds[activity.module], str(activity.id)
        admitted = None
        if activity.visible and activity.existed and outside is not None:
            place = Place(activity.groupingid, self._previous)
            passing = self._gate.admitted(self._restrictions.get((0, activity.id)), place)
            admitted = (outside & passing) - self._denied(kind, activity.id)
        name = self._names[kind].get(activity.instance) or f"{kind.capitalize()} {item}"
        url = "" if kind in _WITHOUT_A_PAGE else f"/mod/{kind}/view.php?id={item}"
        listed = bool(url and activity.visibleoncoursepage)
        self.item_of[kind, activity.instance] = item
        self._add(Item(item, name, kind, "", section, url, listed), admitted)
        if activity.completion:
            self._previous = activity.id
        if kind == "book":
            for chapter in self._chapters[activity.instance]:
                title, link = self.records.plain(chapter.title), f"{url}&chapterid={chapter.id}"
                page = Item(f"{item}:{chapter.id}", title, "chapter", item, section, link, listed)
                self._add(page, None if chapter.hidden else admitted)
        elif kind == "subsection" and activity.instance in self._subsections:
            self._add_section(self._subsections.pop(activity.instance), section, admitted)

    def _add(self, item: Item, admitted: Students | None) -> None:
        self.admitted[item.item] = admitted or NOBODY
        self.items.append(
            item._replace(
                open_to="all" if admitted == self.people.students else "some" if admitted else "none"
            )
        )

    def _denied(self, kind: str, activity: int) -> set[int]:
        roles = {role for role, of_kind, only in self._denials if of_kind == kind and only in (0, activity)}
        if roles.intersection(self.records.facts.ids("defaultuserroleid")):
            return set(self.people.students)
        return self.people.holding(roles)


def _deleted(item: str) -> Item:
    book, _, chapter = item.partition(":")
    if chapter:
        return Item(item, f"Deleted chapter {chapter}", "chapter", book)
    return Item(item, f"Deleted activity {item}", "")
