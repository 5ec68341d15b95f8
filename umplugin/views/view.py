"""What a panel or a form is given."""

import re
from collections.abc import Mapping
from functools import cached_property
from urllib.parse import parse_qsl, quote, urlencode

from umplugin.core.catalogue import catalogue
from umplugin.core.days import day_of
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.roster import NAMESAKES, OUTCOME_SCALE, PEOPLE
from umplugin.core.table import Row
from umplugin.settings import Settings
from umplugin.store import Snapshot
from umplugin.store.typed import TypedStore
from umplugin.views.dates import KEYS
from umplugin.views.language import language
from umplugin.views.links import Links
from umplugin.views.saving import Saving
from umplugin.views.viewer import Viewer


class View(Saving):
    """`query` holds the page's parameters: `group`, the dates, and the order and page of a listing."""

    # A form whose fields the page shows again, and why it was not saved.
    draft_of: tuple[str, Mapping[str, str]] = "", {}
    rejection: Phrase | None = None
    # The page's own path, and the panel at hand; rendering sets them.
    path = panel = ""

    def __init__(
        self,
        snapshot: Snapshot,
        typed: TypedStore,
        viewer: Viewer,
        settings: Settings,
        links: Links,
        query: Mapping[str, str] | None = None,
        subject: str = "",
    ) -> None:
        self.settings, self.links = settings, links
        super().__init__(snapshot, typed, viewer, query, subject)
        self.language = language(viewer.lang)
        self.say = self.language.say

    @cached_property
    def today(self) -> int:
        """The day of the as-of time."""
        return day_of(self.course.as_of, self.course.timezone)

    @property
    def names(self) -> dict[str, str]:
        """The name of everyone whom the viewer may see, by id."""
        return self.remember("names", lambda: {row["user"]: row["name"] for row in self.rows(PEOPLE)})

    @property
    def students(self) -> list[str]:
        """The students whom the viewer may see."""
        return self.remember(
            "student ids", lambda: [row["user"] for row in self.rows(PEOPLE) if row["role"] == "student"]
        )

    def name_of(self, user: str) -> str:
        return self.names[user]

    def label_of(self, user: str) -> str:
        """The name, with what tells namesakes apart."""
        mark = self._namesakes.get(user)
        return self.name_of(user) + (f" ({mark})" if mark else "")

    @cached_property
    def _namesakes(self) -> dict[str, str]:
        return {row["user"]: row["mark"] for row in self.rows(NAMESAKES)}

    @cached_property
    def is_live(self) -> bool:
        """False on static pages."""
        return bool(self.links.form(""))

    def filter_link(self, path: str, listing: str, show: str) -> str:
        """To a listing's filtered rows.

        Empty on a group's static page, since they would be too many files.
        """
        offered = self.is_live or not self.group
        return f"{self.link(path, **{f'{listing}_show': show})}#um-{listing}" if offered else ""

    def link(self, path: str, **query: str) -> str:
        """To another page or download, keeping the group and the dates."""
        table = catalogue().get(path.partition("export/")[2])
        follows = not table or table.follows_dates
        kept = {key: self.query.get(key, "") for key in KEYS if follows}
        return self.links.to(
            path, {key: value for key, value in {"group": self.group, **kept, **query}.items() if value}
        )

    @property
    def days(self) -> list[int]:
        """The first and last of the chosen dates."""
        assert self.dates
        return [day_of(time, self.course.timezone) for time in (self.dates.since + 1, self.dates.until)]

    def link_as_form(self, path: str = "", **query: str) -> tuple[str, list[tuple[str, str]]]:
        """A page, by default this one, as the action and the hidden fields of a form that asks for more."""
        action, _, query_string = self.link(path or self.path, **query).partition("?")
        return action, parse_qsl(query_string)

    def student_link(self, user: str, file: str = "") -> str:
        """A served page hands the dates on to its tabs. Static ones would be a file for each choice."""
        kept = {key: self.query[key] for key in KEYS if self.query.get(key) and self.is_live and not file}
        return self.links.to(student_path(user) + (f"/{file}" if file else ""), kept)

    def moment(self, time: int | None, clock: bool = True) -> str:
        return self.language.moment(time, self.viewer.timezone or self.course.timezone, clock)

    @cached_property
    def outcome_top(self) -> float:
        """Where an outcome's bar ends; 0 if that is not known."""
        scale = self._outcome_scale
        return 100 if scale["in_percent"] else scale["best"] or 0

    def outcome(self, value: float | None) -> str:
        """With its scale."""
        if value is None or self._outcome_scale["in_percent"]:
            return self.language.percent(value and value / 100)
        points, best = self.language.number(value, 1), self._outcome_scale["best"]
        if best is None:
            return self.say(phrase("%(points)s points", points=points))
        return self.say(phrase("%(points)s points (the best has %(best)s)", points=points, best=float(best)))

    @cached_property
    def _outcome_scale(self) -> Row:
        return next(iter(self.rows(OUTCOME_SCALE)), {"in_percent": False, "best": None})

    def can_post(self, form: str = "") -> bool:
        """False on static pages, under "log in as", and in a frozen course."""
        return bool(self.links.form(form)) and self.viewer.may_write

    def draft(self, form: str) -> Mapping[str, str]:
        """The fields of this form, if it has just been sent and is shown again."""
        return self.draft_of[1] if self.draft_of[0] == form else {}

    @property
    def just_saved(self) -> bool:
        """Whether a form of the panel that is being rendered led here."""
        return self.query.get("saved") == self.panel

    @property
    def is_behind(self) -> bool:
        """Whether a form led here whose effect is not in the results yet."""
        return "behind" in self.query and self.awaits_analysis

    @property
    def place(self) -> str:
        """What leads back from a form to this panel, with the page's listings as they are."""
        return urlencode({**place_in(self.query), "saved": self.panel})


def place_in(query: Mapping[str, str]) -> dict[str, str]:
    kept = ("saved", *KEYS)
    return {
        key: query[key] for key in query if key in kept or re.fullmatch(r"[a-z]+_(page|order|show|find)", key)
    }


def student_path(user: str) -> str:
    return f"students/{quote(user, safe='')}"
