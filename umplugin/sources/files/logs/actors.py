"""Who did each row of a Logs download, from the names and the ids in the descriptions."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints
from umplugin.sources.files.labels import Mask, combinations, fold, labelled, lookup, relabel
from umplugin.sources.files.log_rows import GUEST_ID

GUESTS = lookup(
    {
        "guest": "Guest user|Invitado|Utilisateur anonyme|Visiteur anonyme|Gast|Visitante|Гость|Utente ospite"
        "|Usuari convidat|Gastgebruiker|Gästanvändare|Misafir kullanıcı|Gość|ゲストユーザ|访客用户|مستخدم ضيف"
    }
)

# The share of ids that may have several names, as when downloads from before and after a change were
# pasted together.
_SLIPS = 0.1


@dataclass(frozen=True)
class Actors:
    user: pd.Categorical
    names: dict[str, str]
    logged_in_as: Mask
    guest: Mask
    # Examples, if more ids have several names than slips explain.
    clashes: list[str]


def without_dashes(names: pd.Categorical, affected: pd.Categorical) -> tuple[pd.Categorical, pd.Categorical]:
    """Moodle writes a dash for nobody. Pseudonymising turns it into the commonest affected "person"."""
    nobody = {"-", "'-"}
    if nobody.isdisjoint(affected.categories) and "" not in affected.categories:
        commonest = affected == affected.categories[np.bincount(affected.codes).argmax()]
        if commonest.mean() > 0.3 and len(names[commonest].unique()) > 2:
            nobody.add(affected[commonest][0])
    return (
        relabel(names, lambda name: "" if name in nobody else name),
        relabel(affected, lambda name: "" if name in nobody else name),
    )


def reversed_ids(
    names: pd.Categorical, affected: pd.Categorical, ids: Ints, related: Ints, sure: Mask, doubtful: Mask
) -> Mask:
    """The doubtful rows whose two ids belong the other way round, by what their names show elsewhere."""
    known = set(combinations(names[sure], ids[sure])[1])
    codes, rows = combinations(*(column[doubtful] for column in (names, affected, ids, related)))
    votes = np.array(
        [
            len({(one, second), (other, first)} & known) - len({(one, first), (other, second)} & known)
            for one, other, first, second in rows
        ]
    )
    swap = doubtful.copy()
    swap[doubtful] = (np.where(votes == 0, votes.sum(), votes) > 0)[codes]
    return swap


def find_actors(names: pd.Categorical, affected: pd.Categorical, ids: pd.Categorical, sure: Mask) -> Actors:
    """`ids` are those that the descriptions begin with; where not `sure`, the name decides."""
    codes, rows = combinations(names, ids, labelled(sure.astype(np.int8), ["", "sure"]))
    ids_of: defaultdict[str, set[str]] = defaultdict(set)
    names_of: defaultdict[str, list[str]] = defaultdict(list)
    for name, id, is_sure in rows:
        if name and id and is_sure:
            ids_of[name].add(id)
            names_of[id].append(name)
    real = set(affected.categories)
    everyone = (real | set(names.categories)) - {""}
    doubles = {name for name in everyone - real if _is_two_people(name, everyone)}
    # "A as B" where A shows nowhere else, in any language: the same id also has the name B alone.
    pairs = ((long, name) for both in names_of.values() for long in both for name in both if name in long)
    doubles |= {long for long, name in pairs if _is_another(long.replace(name, "", 1), everyone)}
    has_ids = bool((ids != "").any())

    def actor(name: str, id: str, is_sure: str) -> str:
        if not has_ids:
            return name
        candidates = ids_of.get(name, set())
        if is_sure or id in candidates or not candidates:
            return id
        return min(candidates) if len(candidates) == 1 else ""

    users = [actor(*row) for row in rows]
    guests = [user == GUEST_ID if has_ids else fold(user) in GUESTS for user in users]
    several = {id: own for id, both in names_of.items() if len(own := sorted(set(both) - doubles)) > 1}
    # A longer form of a name is the same person's.
    clashes = [
        f"{id} ({', '.join(own[:3])})"
        for id, own in several.items()
        if not all(min(own, key=len) in name for name in own)
    ]
    return Actors(
        labelled(codes, users),
        {id: name for name, id, is_sure in rows if is_sure and name and name not in doubles},
        np.array([row[0] in doubles for row in rows])[codes],
        np.array(guests)[codes],
        clashes if len(clashes) > _SLIPS * len(names_of) else [],
    )


def _is_two_people(name: str, everyone: Set[str]) -> bool:
    """Such as "A as B" or "A en tant que B". A real name can hold "as", but hardly two other people's."""
    words = name.split(" ")[:20]
    firsts = [n for n in range(1, len(words)) if " ".join(words[:n]) in everyone]
    seconds = [n for n in range(1, len(words)) if " ".join(words[n:]) in everyone]
    if any(words[n] == "as" for n in firsts) or any(words[n - 1] == "as" for n in seconds):
        return True
    return bool(firsts and seconds and firsts[0] < seconds[-1])


def _is_another(rest: str, everyone: Set[str]) -> bool:
    """Whether what is left of a name is someone else and a word for "as", not just a further surname."""
    return len(rest.split()) >= 3 or (bool(rest) and any(name in rest for name in everyone if len(name) > 1))
