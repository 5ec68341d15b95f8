"""Which items the names in a path stand for."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from umplugin.core.keys import folded
from umplugin.core.phrases import Phrase, phrase
from umplugin.mining.path_language.tree import Atom


class Names:
    """The ids and names of items, which are known by their place in these lists."""

    def __init__(self, ids: Sequence[str], names: Sequence[str]) -> None:
        self.ids, self.names = ids, names
        self._by_id = {id: number for number, id in enumerate(ids)}
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            self._by_name[folded(name).strip()].append(number)

    def find(self, atom: Atom) -> list[int]:
        """An exact id wins over a name. Items that share a name are all meant."""
        if len(atom.pieces) == 1:
            if atom.text in self._by_id:
                return [self._by_id[atom.text]]
            return self._by_name.get(folded(atom.text), [])
        pieces = [folded(piece) for piece in atom.pieces]
        by_name = {
            number for name, numbers in self._by_name.items() if _fits(pieces, name) for number in numbers
        }
        return sorted(by_name | {number for id, number in self._by_id.items() if _fits(atom.pieces, id)})

    def complaint(self, atom: Atom) -> Phrase:
        """What to tell someone whose atom finds nothing."""
        for closest in get_close_matches(folded(atom.text), self._by_name, n=1):
            meant = self.names[self._by_name[closest][0]]
            return phrase(
                "No activity is called “%(name)s”. Did you mean “%(meant)s”?", name=atom.text, meant=meant
            )
        return phrase("No activity is called “%(name)s”. Use a name from the course.", name=atom.text)


def _fits(pieces: Sequence[str], text: str) -> bool:
    """Whether the text is the pieces with anything between them; the earliest place is always best."""
    if not text.startswith(pieces[0]):
        return False
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text.endswith(pieces[-1], at)
