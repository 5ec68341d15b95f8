"""Tells what events of unknown name are from how they behave, for logs that have no Description.

Moodle shows its structure in any language: an activity's events carry its type both as component and
before its name, echoes share their second with the event that caused them, and only staff act on many.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from umplugin.core.arrays import Ints
from umplugin.settings.files import FileSettings
from umplugin.sources.files.labels import Mask


@dataclass(eq=False)
class EventType:
    component: str
    name: str
    # The word before the colon in the event's context.
    prefix: str
    event: str
    number: int = 0
    rows: int = 0
    users: int = 0
    first: int = 0
    # Whom it mostly affects: "nobody", "self" or "others".
    affects: str = "nobody"
    # The most people whom one user affected by it.
    reach: int = 0
    # The most people whom one user affected by it in one moment.
    burst: int = 0


class Inference:
    def __init__(self, types: list[EventType], rows: pd.DataFrame, settings: FileSettings) -> None:
        """`rows` are oldest first, with time, user, related, and `type`, a position in `types`."""
        self.types, self.settings = types, settings
        codes, user = rows["type"].to_numpy(), rows["user"].cat.codes.to_numpy().astype(np.int64)
        related = rows["related"].cat.set_categories(rows["user"].cat.categories).cat.codes.to_numpy()
        moments = pd.factorize(user << 33 | rows["time"].to_numpy())[0]
        present = sparse.csr_array((np.ones(len(codes), bool), (moments, codes))).astype(np.int32)
        both = (present.T @ present).tocsr()
        # [a, b]: the share of a's moments that have b too.
        self._along = sparse.csr_array(both / both.diagonal()[:, None])
        self._people = len(rows["user"].cat.categories)
        self._measure(rows.assign(moment=moments), codes, (rows["related"] != "").to_numpy(), related == user)

    def _measure(self, rows: pd.DataFrame, codes: Ints, affecting: Mask, own: Mask) -> None:
        shares = [np.bincount(codes, chosen) for chosen in (~affecting, affecting & own, affecting & ~own)]
        totals = rows.groupby("type").agg(
            rows=("time", "size"), users=("user", "nunique"), first=("time", "min")
        )
        others = rows[affecting & ~own]
        reach, burst = (
            others.groupby(["type", by], observed=True)["related"].nunique().groupby("type").max()
            for by in ("user", "moment")
        )
        for number, (type, total) in enumerate(zip(self.types, totals.to_numpy().tolist(), strict=True)):
            type.number, (type.rows, type.users, type.first) = number, total
            type.affects = ("nobody", "self", "others")[np.argmax([share[number] for share in shares])]
            type.reach, type.burst = reach.get(number, 0), burst.get(number, 0)

    def along(self, type: EventType, others: list[EventType]) -> float:
        """How often an event comes in the same moment as one of the others."""
        return sum(float(self._along[type.number, other.number]) for other in others if other is not type)

    def run(self, kinds: dict[str, str]) -> None:
        """Fills in each type's `event` where it is empty, and the `kinds` of the prefixes."""
        modules = {type.prefix for type in self.types if type.prefix and type.component in (type.prefix, "")}
        outside = [type for type in self.types if type.prefix not in modules or not type.component]
        outside = [type for type in outside if type.prefix and kinds.get(type.prefix, "course") == "course"]
        home = max(outside, key=lambda t: (t.event == "core/course_viewed", t.users, t.rows), default=None)
        system = home.component if home else None
        if home:
            kinds[home.prefix] = "course"
            modules.discard(home.prefix)
            _name([home], "core/course_viewed")
            modules |= self._renamed_modules({*modules, home.prefix, ""}, home.component)
        own: defaultdict[str, list[EventType]] = defaultdict(list)
        for type in self.types:
            if type.prefix in modules and type.component in (type.prefix, ""):
                own[type.prefix].append(type)
        # "Course module viewed" is the one name that all activities share.
        shared = Counter(type.name for types in own.values() for type in types if type.affects == "nobody")
        for name, count in shared.most_common(1):
            viewing = [type for types in own.values() for type in types if type.name == name]
            _name(viewing if count > 1 or not name else [], "mod_*/course_module_viewed")
        self._staff_and_system(modules, system, kinds)
        for prefix, types in own.items():
            plugins = [
                t for t in self.types if t.prefix == prefix and t.component not in (prefix, system, "")
            ]
            self._activity(prefix, types, plugins, kinds)
        # A deleted activity has no prefix, but its events keep their names.
        known = {(type.component, type.name): type.event for types in own.values() for type in types}
        for type in self.types:
            _name([type], known.get((type.component, type.name), "") if type.component else "")

    def _renamed_modules(self, settled: set[str], system: str) -> set[str]:
        """Some languages have two words for one module. Its component is given the prefix's."""
        components: dict[str, str] = {}
        for type in sorted(self.types, key=lambda type: -type.rows):
            if type.prefix not in settled and type.component not in {*settled, system}:
                components.setdefault(type.prefix, type.component)
        for prefix, component in components.items():
            for type in self.types:
                if type.component == component and type.prefix in (prefix, ""):
                    type.component = prefix
        return set(components)

    def _staff_and_system(self, modules: set[str], system: str | None, kinds: dict[str, str]) -> None:
        in_activities = [type for type in self.types if type.prefix in modules and type.component != system]
        few = max(3, self.settings.staff_share * self._people)
        for type in self.types:
            by_system, in_course = type.component == system != "", kinds.get(type.prefix) == "course"
            if type.affects == "others" and type.users <= few and type.reach >= self.settings.staff_reach:
                # One curious student can open many profiles, but not several at once.
                if type.burst >= self.settings.staff_reach or not by_system:
                    _name([type], "core/acted_on_others")
            elif by_system and type.prefix in modules and type.affects == "nobody" and type.users <= few:
                _name([type], "core/course_module_updated")
            elif by_system and in_course and type.affects == "nobody" and type.users <= few:
                # Students set off a few of these too, so it marks only those who never open an activity.
                _name([type], "core/course_upkeep")
            elif by_system and type.prefix in modules and type.affects == "self":
                _name([type], "core/course_module_completion_updated")
            elif by_system and in_course and type.affects != "nobody":
                caused = self.along(type, in_activities) >= self.settings.together_share / 2
                _name([type] if caused else [], "core/user_graded")
            elif in_course and type.affects == "self" and type.component not in modules:
                _name([type], "gradereport_user/grade_report_viewed")

    def _activity(
        self, prefix: str, own: list[EventType], plugins: list[EventType], kinds: dict[str, str]
    ) -> None:
        often = self.settings.together_share
        deeds = [type for type in own if type.affects == "nobody" and not type.event.endswith("_viewed")]
        personal = [type for type in own if type.affects == "self"]
        # A submission plugin logs an upload and a submission at once.
        uploads = [type for type in plugins if self.along(type, plugins) >= often]
        # "Some content has been posted" comes with every new thread and reply, and with nothing else.
        causes = {echo: [type for type in deeds if self.along(type, [echo]) >= often] for echo in deeds}
        posted = max(
            (t for t in deeds if self.along(t, causes[t]) >= often), key=lambda t: t.rows, default=None
        )
        posts = causes[posted] if posted else []
        guess = "assign" if uploads else "quiz" if len(personal) >= 4 else "forum" if len(posts) > 1 else ""
        kind = kinds[prefix] = kinds.get(prefix) or guess
        if kind == "assign" and uploads:
            _name(uploads, "assignsubmission_file/submission_created")
            handing_in = [type for type in deeds if self.along(type, uploads) >= often]
            _name(
                sorted(handing_in, key=lambda type: -self.along(type, uploads))[:1],
                "mod_assign/assessable_submitted",
            )
        elif kind == "forum":
            self._forum(deeds, personal, posted, posts)
        elif kind == "quiz":
            graded = [type for type in self.types if type.event == "core/user_graded"]
            finishing = [type for type in personal if self.along(type, graded) >= often / 2]
            _name(
                sorted(finishing, key=lambda type: -self.along(type, graded))[:1],
                "mod_quiz/attempt_submitted",
            )
            _name(personal, "mod_quiz/attempt_viewed")
        _name(own, "mod_*/page_viewed")

    def _forum(
        self,
        deeds: list[EventType],
        personal: list[EventType],
        posted: EventType | None,
        posts: list[EventType],
    ) -> None:
        if posted:
            _name([posted], "mod_forum/assessable_uploaded")
            # Nobody can reply before there is a thread.
            _name([min(posts, key=lambda type: (type.first, type.rows))], "mod_forum/discussion_created")
            _name(_largest_unnamed(posts), "mod_forum/post_created")
            _name(posts, "mod_forum/post_updated")
        _name(personal, "mod_forum/subscription_created")
        if not any(type.event == "mod_forum/discussion_viewed" for type in self.types):
            _name(_largest_unnamed(deeds), "mod_forum/discussion_viewed")


def _name(types: list[EventType], event: str) -> None:
    for type in types:
        type.event = type.event or event


def _largest_unnamed(types: list[EventType]) -> list[EventType]:
    return sorted((type for type in types if not type.event), key=lambda type: -type.rows)[:1]
