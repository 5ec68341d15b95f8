"""Study habits in plain words and units."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from umplugin.core.phrases import N_, Phrase, phrase


class Words(NamedTuple):
    """`more` and `less` follow "they"."""

    title: str
    more: str
    less: str
    figure: str
    # Columns of the table `study_habits`.
    part: str
    whole: str


STUDY = {
    "comes_weekly": Words(
        N_("Coming every week"),
        N_("come more regularly"),
        N_("miss more weeks"),
        N_("came in %(count)s of %(all)s weeks"),
        "weeks_came",
        "weeks",
    ),
    "covers_material": Words(
        N_("Covering the material"),
        N_("open more of the material"),
        N_("open less of the material"),
        N_("opened %(count)s of %(all)s items"),
        "opened",
        "material",
    ),
    "keeps_up": Words(
        N_("Keeping up"),
        N_("open material earlier"),
        N_("open material later"),
        N_("opened %(count)s of %(all)s items before most of the class"),
        "opened_early",
        "opened",
    ),
    "goes_back": Words(
        N_("Going back"),
        N_("go back to material more"),
        N_("go back to material less"),
        N_("went back to %(count)s of %(all)s items"),
        "reopened",
        "material",
    ),
    "hands_in_early": Words(
        N_("Handing in early"),
        N_("hand in earlier"),
        N_("hand in later"),
        N_("handed in %(count)s of %(all)s before most of the class"),
        "handed_in_early",
        "handed_in",
    ),
}


def figure(habit: str, part: float, whole: float) -> Phrase:
    return phrase(STUDY[habit].figure, count=part, all=whole)


def own_figure(habit: str, row: Mapping[Any, Any]) -> Phrase | None:
    """From a row of `study_habits`; None where there is nothing to go on."""
    part, whole = row[STUDY[habit].part], row[STUDY[habit].whole]
    return figure(habit, part, whole) if whole and part is not None else None
