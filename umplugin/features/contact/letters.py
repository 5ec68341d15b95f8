"""Templates, and each student's own text. A template can do nothing but fill its named blanks."""

import re
from collections.abc import Callable
from typing import NamedTuple

from umplugin.core.days import DAY
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.core.table import Row
from umplugin.features.activity import STUDENTS
from umplugin.features.contact import ADDRESSES, TEMPLATE
from umplugin.features.work.student_panels import work_of
from umplugin.views.view import View

LONGEST_TEXT, LONGEST_NAME, MOST_TEMPLATES = 2000, 60, 30
# Moodle refuses a longer message.
LONGEST_MESSAGE = 4096
MOST_TASKS_NAMED = 5
# An absence shorter than this goes unmentioned.
ABSENT_DAYS = 7

# Other tools write two braces.
_BLANK = re.compile(r"\{\{?([^{}]*)\}\}?")


class Template(NamedTuple):
    name: str
    text: str


SUPPLIED = {
    "check-in": Template(
        N_("Checking in"),
        N_(
            "Hello {first_name},\n\nI wanted to ask how you are getting on in {course}. "
            "{situation}\n\nIf anything is in the way, just reply. I am glad to help."
        ),
    ),
    "missing-work": Template(
        N_("Missing work"),
        N_(
            "Hello {first_name},\n\nI have not seen {missing_work} from you yet. If you are "
            "stuck or need more time, just reply and we will find a way."
        ),
    ),
    "absence": Template(
        N_("Not seen lately"),
        N_(
            "Hello {first_name},\n\nI have not seen you in {course} since {last_visit}, and "
            "I hope that all is well. If you would like help to catch up, just reply."
        ),
    ),
    "reminder": Template(
        N_("Reminder"),
        N_("Hello {first_name},\n\nA friendly reminder: {next_due}. If you have a question, just reply."),
    ),
    "well-done": Template(
        N_("Good to see you back"),
        N_(
            "Hello {first_name},\n\nIt is good to see you at work in {course}. If I can help "
            "with anything, just reply."
        ),
    ),
}


def templates_of(view: View) -> dict[str, Template]:
    """By key: the supplied ones in the teacher's language, then their own."""
    supplied = {key: Template(*map(view.language.gettext, template)) for key, template in SUPPLIED.items()}
    own = sorted(Template(**entry.value) for entry in view.authored(TEMPLATE))
    return supplied | {f"own:{template.name}": template for template in own}


class Blanks:
    """What one student's blanks hold; None where they have no such thing. Nothing comes from a mark.

    With a `task`, their work is that task alone.
    """

    def __init__(self, view: View, user: str, task: str = "") -> None:
        self._view, self._user, self._task = view, user, task

    def first_name(self) -> str:
        """A log gives only whole names, and which word comes first differs between sites."""
        return next((row["first_name"] for row in self._view.about(ADDRESSES, self._user)), "") or self.name()

    def name(self) -> str:
        name = self._view.name_of(self._user)
        return name if any(map(str.isalpha, name)) else ""

    def course(self) -> str:
        return self._view.course.name

    def missing_work(self) -> str | None:
        names = [self._quoted(row) for row in self._work("missing")]
        more = [self._view.say(phrase("%(count)s more", count=len(names) - MOST_TASKS_NAMED))]
        return (
            self._view.language.listed(names[-MOST_TASKS_NAMED:] + more * (len(names) > MOST_TASKS_NAMED))
            or None
        )

    def next_due(self) -> str | None:
        for row in (row for row in self._work("due") if row["due"]):
            due = self._view.language.moment(row["due"], self._view.course.timezone, False)
            return self._view.say(phrase("%(name)s is due on %(date)s", name=self._quoted(row), date=due))
        return None

    def last_visit(self) -> str | None:
        last = self._view.about(STUDENTS, self._user)[0]["last_seen"]
        away = last and self._view.course.as_of - last >= ABSENT_DAYS * DAY
        return self._view.language.moment(last, self._view.course.timezone, False) if away else None

    def situation(self) -> str:
        view, totals = self._view, self._view.about(STUDENTS, self._user)[0]
        said: list[Phrase] = []
        if totals["events"] == 0:
            said.append(phrase("I have not seen you in the course lately."))
        elif last := self.last_visit():
            said.append(phrase("I have not seen you in the course since %(date)s.", date=last))
        if missing := self.missing_work():
            said.append(phrase("I am still missing %(work)s from you.", work=missing))
        return " ".join(map(view.say, said))

    def _work(self, state: str) -> list[Row]:
        rows = (row for row in work_of(self._view, self._user) if self._task in ("", row["task"]))
        return [row for row in rows if row["state"] == row["plain_state"] == state]

    def _quoted(self, row: Row) -> str:
        return self._view.say(phrase("“%(name)s”", name=row["box_name"].rstrip(" .…") or row["box_name"]))


# Each blank, with why a student cannot be sent a text that has it.
BLANKS: dict[str, tuple[Callable[[Blanks], str | None], str]] = {
    "first_name": (Blanks.first_name, ""),
    "name": (Blanks.name, ""),
    "course": (Blanks.course, ""),
    "situation": (Blanks.situation, ""),
    "missing_work": (Blanks.missing_work, N_("Has no missing work, so this text is not for them.")),
    "next_due": (Blanks.next_due, N_("Has nothing coming up, so this text is not for them.")),
    "last_visit": (Blanks.last_visit, N_("Came in the last week, or never, so this text is not for them.")),
}


def mistake_in(text: str) -> Phrase | None:
    if not text:
        return phrase("Write a message, or choose a template.")
    if len(text) > LONGEST_TEXT:
        return phrase("Keep the message within %(limit)s characters.", limit=LONGEST_TEXT)
    for blank in _BLANK.findall(text):
        if _key(blank) not in BLANKS:
            known = ", ".join(f"{{{name}}}" for name in BLANKS)
            return phrase(
                "There is no blank %(blank)s. Use any of %(known)s.", blank=f"{{{blank[:40]}}}", known=known
            )
    if re.search("[{}]", _BLANK.sub("", text)):
        return phrase("A blank needs both of its braces, as in {first_name}.")
    return None


def letter(view: View, text: str, user: str, task: str = "") -> tuple[str, Phrase | None]:
    """The student's own text, or why there is none. What fills a blank is never filled in turn."""
    blanks = Blanks(view, user, task)
    values = {name: BLANKS[name][0](blanks) for name in dict.fromkeys(map(_key, _BLANK.findall(text)))}
    if empty := [name for name, value in values.items() if value is None]:
        return "", phrase(BLANKS[empty[0]][1])
    # An empty blank takes the space before it along.
    own = re.sub(
        rf"( ?){_BLANK.pattern}",
        lambda blank: (value := values[_key(blank[2])] or "") and blank[1] + value,
        text,
    ).strip()
    return (
        (own, None)
        if 0 < len(own.encode()) <= LONGEST_MESSAGE
        else ("", phrase("Their text would be empty or too long."))
    )


def _key(blank: str) -> str:
    return blank.strip().lower().replace(" ", "_")
