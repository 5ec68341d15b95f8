"""Joins the files' people by id, else by e-mail or name, and settles who is a student."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from umplugin.core.errors import InputError, Question
from umplugin.core.phrases import N_, Phrase, housekeeping, phrase, say
from umplugin.settings.files import FileSettings
from umplugin.sources.files.labels import fold, relabel
from umplugin.sources.files.part import CoursePart, Person

_MOST_NAMED = 20
_ADDED = N_("%(file)s lists people whom no other file shows; they count as students: %(names)s.")
# A name this much like another may be a slip of the pen.
_ALIKE = 0.8


class Directory:
    """Everyone met so far."""

    def __init__(self) -> None:
        self.people: dict[str, Person] = {}
        self._by_key: defaultdict[object, set[str]] = defaultdict(set)
        self._indexed = True

    def add(self, user: str, new: Person) -> None:
        self._indexed = False
        known = self.people.setdefault(user, new)
        if known is not new:
            stated = {name: value for name, value in vars(known).items() if value}
            if new.role == "staff":
                stated["role"] = "staff"
            self.people[user] = replace(new, **stated)

    def find(self, key: str, email: str = "") -> set[str]:
        """Whom an id, a name or an address may mean."""
        if key in self.people and not email:
            return {key}
        if not self._indexed:
            for user, person in self.people.items():
                for known in (person.email.casefold(), *_name_keys(person.name or user)):
                    self._by_key[known].add(user)
            self._indexed = True
        for wanted in ((email or key).casefold(), *_name_keys(key)):
            found = self._by_key.get(wanted, set()) if wanted else set()
            # A namesake with another address is another person.
            if found := {user for user in found if not email or self._may_have(user, email)}:
                return found
        return set()

    def _may_have(self, user: str, email: str) -> bool:
        return self.people[user].email.casefold() in ("", email.casefold())

    def label(self, user: str) -> str:
        name = self.people[user].name
        return f"{name} ({user})" if name and name != user else user


def _name_keys(name: str) -> tuple[object, ...]:
    """The name as it stands, then without accents and in any order, since sites differ on the order."""
    words = name.casefold().replace(",", " ").split()
    loose = [frozenset(Counter(map(fold, words)).items())] if len(words) > 1 else []
    return tuple(words), *loose


def join_people(
    parts: Sequence[CoursePart], settings: FileSettings
) -> tuple[dict[str, Person], list[Phrase]]:
    """Everyone, each with a role. The parts' frames are changed to use the joined ids."""
    directory = Directory()
    notes: list[Phrase] = []
    roster: set[str] | None = None
    graded: set[str] = set()
    for part in sorted(parts, key=_precedence):
        if part.has_ids:
            listed: set[str] | None = set(part.people)
            for user, person in part.people.items():
                directory.add(user, person)
        else:
            listed = _join(part, directory, notes, has_roster=any(other.is_roster for other in parts))
        if part.is_roster and listed is not None:
            roster = listed | (roster or set())
        elif part.may_be_roster and listed is not None:
            graded |= listed
    if roster is None and graded and any(part.has_outsiders for part in parts):
        active = {user for user, person in directory.people.items() if not (person.role or person.staff_sign)}
        roster = graded if len(active - graded) <= settings.roster_gap * len(active) else None
    notes += _settle_roles(directory, roster, settings)
    return directory.people, notes


def _precedence(part: CoursePart) -> tuple[bool, ...]:
    return not part.has_ids, "events" not in part.frames, not part.adds_people, not part.is_roster


def _join(part: CoursePart, directory: Directory, notes: list[Phrase], has_roster: bool) -> set[str] | None:
    """Returns whom the file may list, or None if it fits the others too badly to be their roster."""
    names = {
        key: person.name if person.email and person.name in key else key
        for key, person in part.people.items()
    }
    found = {key: _candidates(directory, key, names[key], person) for key, person in part.people.items()}
    claims = Counter(user for users in found.values() if len(users) == 1 for user in users)
    joined = {key: min(users) for key, users in found.items() if len(users) == 1 and claims[min(users)] == 1}
    joined |= {key: key for key, users in found.items() if users == {key}}
    namesakes = [key for key, users in found.items() if users and key not in joined]
    unmatched = [key for key, users in found.items() if not users]
    is_log, alone = "events" in part.frames, not directory.people
    fits = alone or len(unmatched) < len(found) / 2 or 2 * len(joined) > len(directory.people)
    if fits and part.may_be_roster and not (part.adds_people or alone or has_roster):
        absent = _absentees(unmatched, directory, set(joined.values()))
        joined |= {key: key for key in absent}
        unmatched = [key for key in unmatched if key not in joined]
        notes += [phrase(_ADDED, file=part.file, names=some(absent))] * bool(absent)
    if is_log or (part.adds_people and fits):
        joined |= {key: key for key in unmatched}
        unmatched = [key for key in unmatched if part.people[key].role in ("", "student")]
        text = _ADDED
    else:
        text = N_("%(file)s: rows that match nobody in the other files are left out: %(names)s.")
    if unmatched and not is_log and not alone:
        notes.append(phrase(text, file=part.file, names=some(unmatched)))
    if namesakes:
        part.namesakes = set().union(*map(found.__getitem__, namesakes)) - set(joined.values())
        text = N_("%(file)s: rows are left out where several people share the name: %(names)s.")
        notes.append(phrase(text, file=part.file, names=some(namesakes)))
    for key, user in joined.items():
        directory.add(user, part.people[key])
    for name, frame in part.frames.items():
        if "user" in frame:
            for_everyone = frame["user"] == ""
            users = relabel(frame["user"], lambda key: joined.get(key, ""))
            frame = frame.assign(user=users if name == "events" else users.astype("str"))
            part.frames[name] = frame if name == "events" else frame[for_everyone | (frame["user"] != "")]
    return set(joined.values()).union(*found.values()) if fits else None


def _candidates(directory: Directory, key: str, name: str, person: Person) -> set[str]:
    """A row with an id and a name joins by name only someone whom the other files know by nothing else."""
    if key.isdecimal() and key in directory.people:
        return {key}
    if (found := directory.find(name, person.email)) or not person.name:
        return found
    return {user for user in directory.find(person.name, person.email) if directory.people[user].name == user}


def _absentees(unmatched: list[str], directory: Directory, claimed: set[str]) -> list[str]:
    """Those with a grade who have not come, unless they may be somebody else's name misspelt."""
    spare = [fold(person.name or user) for user, person in directory.people.items() if user not in claimed]
    # Ids are all alike, so one is doubted only if it differs from another in its marks alone.
    known = set(map(fold, directory.people))
    return [
        key
        for key in unmatched
        if fold(key) not in known
        and (any(map(str.isdigit, key)) or not get_close_matches(fold(key), spare, 1, _ALIKE))
    ]


def _settle_roles(directory: Directory, roster: set[str] | None, settings: FileSettings) -> list[Phrase]:
    corrected = {
        user: role
        for role, key in (("student", "students"), ("staff", "staff"))
        for name in getattr(settings, key)
        for user in _named(directory, name, key)
    }
    staff: dict[str, str | Phrase] = {}
    unlisted = []
    for user, person in directory.people.items():
        if user in corrected:
            person.role = corrected[user]
        elif person.staff_sign and person.role != "student":
            person.role = "staff"
        elif person.role != "staff" and roster is not None and user not in roster:
            person.role = "other"
        elif person.role in ("", "left"):
            person.role = "other" if person.role and roster is None else "student"
        if person.role == "staff":
            name = directory.label(user)
            sign = phrase(person.staff_sign)
            staff[name] = (
                phrase("%(name)s, who %(sign)s", name=name, sign=sign) if person.staff_sign else name
            )
        elif person.role == "other":
            unlisted.append(directory.label(user))
    if not (corrected or roster):
        _check_staff(directory)
    text = N_("Staff, who are not scored: %(names)s. To correct this, set files.staff or files.students.")
    notes = [housekeeping(phrase(text, names=[staff[name] for name in sorted(staff)]))] if staff else []
    if not staff:
        notes.append(
            phrase("Nobody was recognised as staff. Name any in files.staff, or they count as students.")
        )
    if unlisted:
        notes.append(
            housekeeping(
                phrase("Not on the roster, or left, and not scored: %(names)s.", names=some(unlisted))
            )
        )
    return notes


def _check_staff(directory: Directory) -> None:
    roles = Counter(person.role for person in directory.people.values())
    if roles["staff"] > roles["student"] > 0 and any(
        person.staff_sign for person in directory.people.values()
    ):
        staff = [directory.label(user) for user, person in directory.people.items() if person.role == "staff"]
        raise Question(
            f"The files would give more staff ({roles['staff']}) than students "
            f"({roles['student']}): {say(some(staff))}. "
            "Name the staff in files.staff, and any students among these in files.students.",
            phrase("More people look like staff than like students. Who is staff?"),
            "files.staff",
            {user: directory.label(user) for user in directory.people},
        )


def _named(directory: Directory, name: str, setting: str) -> set[str]:
    found = directory.find(name)
    if len(found) != 1:
        problem = f"may be any of {', '.join(sorted(found))}" if found else "is in none of the files"
        raise InputError(f"files.{setting} names {name!r}, who {problem}. Give the id or the full name.")
    return found


def some(names: Iterable[str]) -> list[str | Phrase]:
    ordered = sorted(names)
    more = [phrase("%(count)s more", count=len(ordered) - _MOST_NAMED)] if len(ordered) > _MOST_NAMED else []
    return [*ordered[:_MOST_NAMED], *more]
