"""Settings of preferences and recommendations."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from umplugin.core.section import Amount, Count, Positive, Section, Share, setting

Chance = Annotated[float, Field(gt=0, lt=1)]
Level = Literal["beginning", "intermediate", "advanced"]


class PreferenceSettings(Section):
    material: tuple[str, ...] = setting(
        ("page", "book", "resource", "folder", "url", "lesson", "imscp"),
        "Kinds of activity that are reading material. An item of unknown kind always is.",
    )
    seconds: Amount = setting(60, "Reading time above which a page counts as read at length.")
    scrolls: Amount = setting(3, "Scrolls above which a page counts as scrolled through.")
    mentions: Amount = setting(
        1, "Uses of a page's tags in a student's posts above which it counts as discussed."
    )
    relational_index: bool = setting(
        False, "Count pages' tags in forum posts. This reads message text and needs its own GRANT."
    )
    prior: Chance = setting(0.5, "Chance that a page is liked, before any indicator.")
    if_liked: tuple[Chance, Chance, Chance, Chance] = setting(
        (0.75, 0.7, 0.2, 0.4),
        "Chances that a liked page is read at length, scrolled, printed or saved, and discussed.",
    )
    if_not_liked: tuple[Chance, Chance, Chance, Chance] = setting(
        (0.25, 0.35, 0.1, 0.2), "The same four chances for a page that is not liked."
    )
    min_ratings: Count = setting(30, "Ratings needed before the chances are fitted to them.")
    default_strength: Positive = setting(2, "How many ratings the default chances are worth.")
    liked_from: Chance = setting(0.7, "Preference from which a page is called liked.")
    skimmed_to: Chance = setting(0.35, "Preference up to which a page is called skimmed.")
    topics: dict[str, tuple[str, ...]] = setting(
        {},
        "Topics, as `Parent/Child`, each with its items' ids or names (`*` is a wildcard). "
        "In a course where any matches, they replace sections and tags.",
    )
    levels: dict[Level, tuple[str, ...]] = setting(
        {}, "For a level, its items' ids or names (`*` is a wildcard). This overrides tags."
    )
    level_tags: dict[Level, tuple[str, ...]] = setting(
        {
            "beginning": ("beginner", "principiante", "básico"),
            "intermediate": ("intermedio",),
            "advanced": ("avanzado",),
        },
        "Tags that give a page a level, beside the level's own name.",
    )
    signal_seconds: Count = setting(600, "Most seconds that one reading signal can add.")
    signal_actions: Count = setting(200, "Most scrolls or prints that one reading signal can add.")

    def level_of(self, tag: str) -> str:
        """The level that a tag stands for, or "" for a tag that is a keyword."""
        for level in get_args(Level):
            if tag.casefold() in map(str.casefold, (level, *self.level_tags.get(level, ()))):
                return level
        return ""

    @model_validator(mode="after")
    def _verdicts_apart(self) -> Self:
        if self.skimmed_to >= self.liked_from:
            raise ValueError("skimmed_to must be below liked_from")
        return self


class RecommendationSettings(Section):
    count: int = setting(3, "Most items recommended to a student.", ge=1, le=20)
    never: tuple[str, ...] = setting(
        ("feedback", "questionnaire"),
        "Kinds of activity never recommended. Anonymous surveys hide who has opened them.",
    )
    neighbours: int = setting(20, "Similar students who are consulted for each one.", ge=1, le=1000)
    pool: int = setting(5000, "Neighbours are sought among this many students, those seen last.", ge=10)
    min_common: Count = setting(3, "Pages that two students need in common to compare tastes.")
    min_openers: int = setting(2, "Students who must open an item before that raises its rank.", ge=2)
    half_life_days: Positive = setting(1.5, "Days after which an opening counts half.")
    class_share: Share = setting(0.9, "Weight of the whole class beside the neighbours.")
    novelty: Share = setting(0.25, "Power of an item's popularity that divides its score.")
    ridge: Positive = setting(15, "Penalty in the regression of each item's openings on the others'.")
    smoothing: Positive = setting(0.05, "Added to both of two shares of students before they are compared.")
    current_weight: Amount = setting(
        0.5, "Being current material is worth this many students opening an item just now."
    )
    preference_weight: float = setting(
        0.1, "Share by which a predicted preference of 1 raises a score, and 0 lowers it.", ge=0, lt=1
    )
    level_weight: float = setting(
        0.25, "Share by which the student's own level raises a score, and another lowers it.", ge=0, lt=1
    )
    recent_days: Positive = setting(7, "Days that `lately` means in a reason.")
    max_cells: Count = setting(
        20_000_000, "Most students times items; a larger course gets no recommendations."
    )
    cuts: int = setting(8, "Moments of the course at which `evaluate` measures.", ge=1, le=1000)
    horizon_days: Positive = setting(7, "Days within which `evaluate` counts an opening as a hit.")
