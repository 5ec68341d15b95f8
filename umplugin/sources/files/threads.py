"""The course's posts: from exports where there are any, else as far as the log shows them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from umplugin.core.days import DAY
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.sources.files.clocks import QUARTER
from umplugin.sources.files.identities import some
from umplugin.sources.files.labels import where
from umplugin.sources.files.part import CoursePart

_DEFAULTS = {"thread": "", "forum": "", "withheld": False}


def logged_posts(events: pd.DataFrame) -> pd.DataFrame:
    """A log names a new thread or a reply, but never what it answers."""
    rows = events[where(events["action"], {"start_thread", "reply"}.__contains__)]
    starts = (rows["action"] == "start_thread").to_numpy()
    ids = "log" + pd.Series(range(len(rows)), rows.index).astype("str")
    texts = {"forum": rows["item"].astype("str"), "user": rows["user"].astype("str")}
    parents = pd.Series("?", rows.index, dtype="str").mask(starts, "")
    return rows[["time", "object"]].assign(post=ids, parent=parents, thread=ids.where(starts, ""), **texts)


def posts_in_both(log: CoursePart, exports: Sequence[CoursePart]) -> pd.DataFrame:
    """The replies that a log and the exports share: the time as `read` from the log, and the true `time`."""
    if "object" not in (events := log.frames.get("events", pd.DataFrame())):
        return pd.DataFrame()
    replies = events[events["action"] == "reply"].rename(columns={"time": "read"})
    posts = pd.concat([part.frames["posts"] for part in exports])
    if log.has_ids:
        return (
            replies.assign(post=replies["object"].astype("str")).merge(posts, on="post").sort_values("time")
        )
    # With no ids: the same author, under a day apart, at the same minute of the quarter hour.
    names = {user: person.name for part in exports for user, person in part.people.items()}
    replies = replies.assign(name=replies["user"].astype("str"), minute=replies["read"] % QUARTER // 60)
    posts = posts.assign(name=posts["user"].map(names), minute=posts["time"] % QUARTER // 60)
    both = replies.merge(posts, on=["name", "minute"])
    return both[(both["read"] - both["time"]).abs() < DAY].sort_values("time")


def merge_posts(parts: Sequence[CoursePart], absent_parent_starts_thread: bool) -> pd.DataFrame:
    """Every post once, with its thread, and whether it is `withheld` as private or erased."""
    frames = [part.frames["posts"].assign(file=part.file) for part in parts]
    posts = pd.concat(
        [frame.assign(**_DEFAULTS | dict(frame.items())) for frame in frames], ignore_index=True
    )
    posts["withheld"] = posts.groupby("post")["withheld"].transform("any")
    # Of two copies, the one with seconds.
    posts = posts.iloc[np.argsort(posts["time"].to_numpy() % 60 == 0, kind="stable")]
    posts = posts.drop_duplicates("post").sort_index().reset_index(drop=True)
    above = pd.Index(posts["post"]).get_indexer(posts["parent"])
    if absent_parent_starts_thread:
        posts.loc[above < 0, "parent"] = ""
        posts["thread"] = ""
    roots = np.where(above < 0, np.arange(len(posts)), above)
    # Each pass doubles the distance climbed, so that even a loop of parents ends.
    for _ in range(len(posts).bit_length()):
        roots = roots[roots]
    root = posts.iloc[roots].reset_index(drop=True)
    derived = root["parent"].where(root["parent"] != "", root["post"])
    posts["thread"] = posts["thread"].where(posts["thread"] != "", derived)
    return posts


def place_in_forums(posts: pd.DataFrame, logged: pd.DataFrame, items: pd.DataFrame) -> list[Phrase]:
    """Gives each export the forum that the log shows for it, and names the forums that have no export."""
    exported = pd.Series(np.nan, logged.index, dtype="str")
    for keys, known in (
        ([logged["user"], logged["time"] // 60], [posts["user"], posts["time"] // 60]),
        ([logged["parent"] == "", logged["object"]], [posts["parent"] == "", _logged_id(posts)]),
    ):
        files = pd.Series(posts["file"].to_numpy(), pd.MultiIndex.from_arrays(known))
        found = files[~files.index.duplicated()].reindex(pd.MultiIndex.from_arrays(keys))
        exported = pd.Series(found.to_numpy(), logged.index).fillna(exported)
    forums = logged["forum"].groupby(exported).agg(lambda forums: forums.mode().iloc[0])
    posts["forum"] = posts["forum"].where(posts["forum"] != "", posts["file"].map(forums).fillna(""))
    covered = exported.notna().groupby(logged["forum"]).mean()
    missing = items[items["item"].isin(covered.index[covered < 0.5]) & (items["open_to"] != "none")]
    text = N_("These forums have posts in the log but no export, so their posts are not counted: %(names)s.")
    return [phrase(text, names=some(missing["name"]))] if len(missing) else []


def _logged_id(posts: pd.DataFrame) -> pd.Series:
    ids = posts["thread"].where(posts["parent"] == "", posts["post"])
    return pd.to_numeric(ids, errors="coerce").fillna(-2)
