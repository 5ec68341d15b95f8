"""A course's sections, activities and chapters in order, and who can open each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from umplugin.core.days import DAY
from umplugin.sources.moodle.availability import NOBODY, Gate, Place, Students, released, rests_on_marks
from umplugin.sources.moodle.names import default_section_names
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.permissions import to_hand_in, to_open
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
    by_marks: bool = False
    released: int = 0


class Reach(NamedTuple):
    now: Students
    ever: Students


class Outline:
    def __init__(self, people: People) -> None:
        self.people = people
        self.records = records = people.records
        self.course = course = records.course
        self.sections: list[tuple[str, str, str, int]] = []
        home = Item(HOME, records.plain(course.fullname), "course", url=f"/course/view.php?id={course.id}")
        self.items = [home._replace(open_to="all")]
        self.admitted: dict[str, Students] = {}
        # Those who can hand work in there, or could until a restriction's date passed.
        self.asked: dict[str, Students] = {}
        # An activity's item by its kind and instance.
        self.item_of: dict[tuple[str, int], str] = {}

        self._gates = Gate(people, records.as_of), Gate(people, records.as_of, lasting=True)
        self._kinds = records.facts.kinds
        self._previous = 0
        self._sections_by_marks: set[str] = set()
        self._sections_released: dict[str, int] = {}
        self._unplaced = {row.id: row for row in records["activities"] if row.module in self._kinds}
        self.kinds_used = {self._kinds[row.module] for row in self._unplaced.values()}
        self._names = {kind: records.activity_names(kind) for kind in self.kinds_used}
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
            self._add_section(section, "", Reach(people.students, people.students))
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
        """With a row for each item `met` in the log that has since been deleted.

        Call it once every name has been read, since it gives their translations.
        """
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
            "translations": frame(
                "name language text",
                (
                    (name, *version)
                    for name, texts in self.records.translations.items()
                    for version in texts.items()
                ),
            ),
            "tags": frame("item tag", (pair for pair in tagged if pair[0] in known)),
        }

    def _add_section(self, section: Any, parent: str, outside: Reach | None) -> None:
        """`outside` is who reaches the section; None where it is hidden from all."""
        weekly = self.course.format == "weeks" and section.place > 0 and not parent
        start = self.course.startdate + (section.place - 1) * _WEEK if weekly else 0
        if not (name := self.records.plain(section.name)):
            names = default_section_names(section.place, start, self.records.timezone)
            name = names[""]
            self.records.translations[name] = names
        self.sections.append((str(section.id), name, parent, start))
        if parent in self._sections_by_marks or self._by_marks(1, section.id):
            self._sections_by_marks.add(str(section.id))
        self._sections_released[str(section.id)] = self._released(parent, 1, section.id)
        inside = None
        if section.visible and outside is not None:
            inside = self._passing(outside, (1, section.id), Place(previous=self._previous))
        for id in section.contents.split(","):
            if id.isdecimal() and (activity := self._unplaced.get(int(id))):
                self._add_activity(activity, str(section.id), inside)

    def _by_marks(self, on_section: int, id: int) -> bool:
        return rests_on_marks(self._restrictions.get((on_section, id)) or "")

    def _released(self, within: str, on_section: int, id: int) -> int:
        own = released(self._restrictions.get((on_section, id)) or "", self.records.as_of)
        return max(self._sections_released.get(within, 0), own)

    def _passing(self, outside: Reach, restricted: tuple[int, int], place: Place) -> Reach:
        if not (restriction := self._restrictions.get(restricted)):
            return outside
        return Reach(
            *(who & gate.admitted(restriction, place) for who, gate in zip(outside, self._gates, strict=True))
        )

    def _allowed(self, students: Students, capabilities: set[str], activity: int) -> Students:
        return students.intersection(*(self.people.allowed(name, activity) for name in capabilities))

    def _add_activity(self, activity: Any, section: str, outside: Reach | None) -> None:
        if self._unplaced.pop(activity.id, None) is None:
            return
        kind, item = self._kinds[activity.module], str(activity.id)
        reach = admitted = None
        if activity.visible and activity.existed and outside is not None:
            passing = self._passing(outside, (0, activity.id), Place(activity.groupingid, self._previous))
            reach = Reach(*(self._allowed(who, to_open(kind), activity.id) for who in passing))
            admitted, self.asked[item] = reach.now, self._allowed(reach.ever, to_hand_in(kind), activity.id)
        name = self._names[kind].get(activity.instance) or f"{kind.capitalize()} {item}"
        url = "" if kind in _WITHOUT_A_PAGE else f"/mod/{kind}/view.php?id={item}"
        listed = bool(url and activity.visibleoncoursepage)
        self.item_of[kind, activity.instance] = item
        by_marks = section in self._sections_by_marks or self._by_marks(0, activity.id)
        since = self._released(section, 0, activity.id)
        self._add(
            Item(item, name, kind, "", section, url, listed, by_marks=by_marks, released=since), admitted
        )
        if activity.completion:
            self._previous = activity.id
        if kind == "book":
            for chapter in self._chapters[activity.instance]:
                title, link = self.records.plain(chapter.title), f"{url}&chapterid={chapter.id}"
                page = Item(
                    f"{item}:{chapter.id}", title, "chapter", item, section, link, listed, released=since
                )
                self._add(page, None if chapter.hidden else admitted)
        elif kind == "subsection" and activity.instance in self._subsections:
            self._add_section(self._subsections.pop(activity.instance), section, reach)

    def _add(self, item: Item, admitted: Students | None) -> None:
        self.admitted[item.item] = admitted or NOBODY
        self.items.append(
            item._replace(
                open_to="all" if admitted == self.people.students else "some" if admitted else "none"
            )
        )


def _deleted(item: str) -> Item:
    book, _, chapter = item.partition(":")
    if chapter:
        return Item(item, f"Deleted chapter {chapter}", "chapter", book)
    return Item(item, f"Deleted activity {item}", "")
