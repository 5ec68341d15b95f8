"""Rows that Moodle may hide from teachers, in a file that does not mark them."""

import re
from collections.abc import Iterable

import pandas as pd

from umplugin.core.course import cells
from umplugin.sources.files.labels import Mask, where

# Kinds of activity that can promise anonymity. No log shows whether one did.
SURVEYS = ("feedback", "questionnaire", "survey", "surveypro", "evaluation")
_OF_A_SURVEY = re.compile(rf"mod_({'|'.join(SURVEYS)})/")
# What Moodle logs under the respondent's name, at the moment of the answer.
_COMPLETION = "core/course_module_completion_updated"


def anonymous_rows(rows: pd.DataFrame, kinds: Iterable[tuple[str, str]]) -> Mask:
    """In any survey, and in blind marking until names are revealed. `kinds` pairs items with their kinds."""
    answers = where(rows["event"], _OF_A_SURVEY.match)
    surveys = {*(item for item, kind in kinds if kind in SURVEYS), *rows["item"][answers].unique()} - {""}
    upkeep = where(rows["event"], lambda event: event.startswith("core/") and event != _COMPLETION)
    hidden = answers | (where(rows["item"], surveys.__contains__) & ~upkeep)
    revealed = rows[where(rows["event"], "mod_assign/identities_revealed".__eq__) & (rows["item"] != "")]
    if len(revealed):
        until = dict(cells(revealed, "item", "time"))
        items_until = rows["item"].cat.categories.map(lambda item: until.get(item, 0)).to_numpy()
        before = rows["time"].to_numpy() < items_until[rows["item"].cat.codes]
        hidden |= before & where(rows["event"], re.compile(r"mod_assign/|assignsubmission_").match)
    return hidden
