"""The posts that count, as arrays: who wrote each, whom it answers and whose thread it is in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.analysis.events import local_seconds
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import DAY
from umplugin.core.phrases import Phrase, Unavailable, phrase

NO_REPLIES = phrase(
    "The log does not say who replied to whom. Add each forum's export (discussion.csv) to the files."
)


@dataclass(frozen=True)
class Forum:
    """One entry a post, in time order. People are rows of `course.people`, -1 for nobody."""

    author: Ints
    answered: Ints
    thread_owner: Ints
    opens: Mask
    by_peer: Mask
    time: Ints
    day: Ints
    # The group to which the thread belongs, or "".
    group: NDArray[np.str_]

    def where(self, keep: Mask | Ints) -> "Forum":
        return Forum(*(values[keep] for values in vars(self).values()))

    @property
    def answers_another(self) -> Mask:
        """Whether each post is a reply to somebody else."""
        return (self.answered >= 0) & (self.answered != self.author)


def no_posts(inputs: Inputs) -> Phrase:
    if inputs.options.ignored_forums:
        return phrase("No student has posted yet in the forums that count. Some are left out under Options.")
    return phrase("No student has posted in a forum yet. This fills with the first post.")


def forum_of(inputs: Inputs, every_forum: bool = False) -> Forum:
    course, posts = inputs.course, inputs.course.posts
    if not course.has_posts:
        raise Unavailable("This needs the forum posts. Add a forum export or a table of posts to the files.")
    if inputs.options.ignored_forums and not every_forum:
        posts = posts[~posts["forum"].isin(inputs.options.ignored_forums)]
    author = pd.Index(course.people["user"]).get_indexer(posts["user"])
    opens = (posts["parent"] == "").to_numpy()
    threads, authors = posts["thread"].tolist(), author.tolist()
    author_of = dict(zip(posts["post"].tolist(), authors, strict=True))
    owner_of = {threads[row]: authors[row] for row in np.flatnonzero(opens)[::-1]}
    author_of[""] = owner_of[""] = -1
    is_staff = np.append((course.people["role"] == "staff").to_numpy(), False)
    time = posts["time"].to_numpy()
    return Forum(
        author=author,
        answered=np.array([author_of.get(parent, -1) for parent in posts["parent"].tolist()], np.intp),
        thread_owner=np.array([owner_of.get(thread, -1) for thread in threads], np.intp),
        opens=opens,
        by_peer=~is_staff[author],
        time=time,
        day=local_seconds(time, course.timezone) // DAY,
        group=posts["group"].to_numpy(str),
    )
