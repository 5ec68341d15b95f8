"""Events that Moodle hides from teachers. A manager's download has them, and does not mark them."""

import re

import pandas as pd

from umplugin.sources.files.labels import Mask, where

_ANONYMOUS = re.compile("an[oóô]n[yií]m|анон[иі]м|ανώνυμ|匿名|익명", re.IGNORECASE)


def anonymous_rows(rows: pd.DataFrame, items: pd.DataFrame) -> Mask:
    """In a feedback activity that calls itself anonymous, and in blind marking until names are revealed."""
    surveys = items[items["kind"] == "feedback"]
    named = {
        item for item, name in zip(surveys["item"], surveys["name"], strict=True) if _ANONYMOUS.search(name)
    }
    hidden = where(rows["item"], named.__contains__) & where(rows["event"], re.compile("mod_feedback/").match)
    revealed = rows[where(rows["event"], "mod_assign/identities_revealed".__eq__) & (rows["item"] != "")]
    if len(revealed):
        until = dict(zip(revealed["item"], revealed["time"], strict=True))
        items_until = rows["item"].cat.categories.map(lambda item: until.get(item, 0)).to_numpy()
        before = rows["time"].to_numpy() < items_until[rows["item"].cat.codes]
        hidden |= before & where(rows["event"], re.compile(r"mod_assign/|assignsubmission_").match)
    return hidden
