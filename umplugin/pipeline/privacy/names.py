"""Carries an erasure from one file to another, where one knows a person by an id and the other by name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from hashlib import sha256

from umplugin.core.erasures import ALL, Erasure, Erasures

# Before a name's digest. The person had an id, so namesakes with other ids are spared; or they had none.
_WITH_ID, _WITHOUT_ID = "=", "~"
# What readers add to tell namesakes apart: "Name <address>" and "Name (id)".
_TOLD_APART = re.compile(r" (<[^<>]*>|\([^()]*\))$")


def name_erasures(erasures: Erasures, course: str, people: Iterable[tuple[str, str]]) -> Iterator[Erasure]:
    """For those of the people, each an id and a name, who are erased under their id."""
    names = dict(people)
    by_id = Erasures(each for each in erasures.within(course) if each.person != ALL)
    for scope in {ALL, course}:
        for user, time in by_id.within(scope).cutoffs(scope, names).items():
            if not names[user].isdecimal():
                mark = _WITHOUT_ID if user == names[user] else _WITH_ID
                yield Erasure(mark + _digest(names[user]), scope, time)


def cutoffs_by_name(erasures: Erasures, course: str, people: Iterable[tuple[str, str]]) -> dict[str, int]:
    found = {}
    for user, name in people:
        named = _digest(name)
        marks = (_WITHOUT_ID, _WITH_ID) if _digest(user) == named else (_WITHOUT_ID,)
        if time := max(erasures.time(mark + named, course) for mark in marks):
            found[user] = time
    return found


def lacks_names(erasures: Erasures, course: str) -> bool:
    """Whether someone was erased by an id whose name no file has told."""
    people = [each for each in erasures.within(course) if each.person != ALL]
    return not {each.time for each in people} <= {
        each.time for each in people if each.person[0] in (_WITH_ID, _WITHOUT_ID)
    }


def is_erased_name(erasures: Erasures, course: str, text: str) -> bool:
    return bool(cutoffs_by_name(erasures, course, [(text, text)]))


def _digest(name: str) -> str:
    """Whatever the order of the words, their accents and their letter case."""
    letters = unicodedata.normalize("NFKD", _TOLD_APART.sub("", name)).casefold()
    words = (
        "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f").replace(",", " ").split()
    )
    return sha256(" ".join(sorted(words)).encode()).hexdigest()
