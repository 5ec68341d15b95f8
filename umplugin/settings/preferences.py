"""Settings of preferences and topics."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from umplugin.settings.section import Section

Chance = Annotated[float, Field(gt=0, lt=1)]
Level = Literal["beginning", "intermediate", "advanced"]


class PreferenceSettings(Section):
    """Preferences and topics."""

    material: tuple[str, ...] = Field(
        ("page", "book", "resource", "folder", "url", "lesson", "imscp"),
        description="Kinds of activity that are reading material. An item of unknown kind always is.",
    )
    seconds: float = Field(60, ge=0, description="Reading time above which a page counts as read at length.")
    scrolls: float = Field(3, ge=0, description="Scrolls above which a page counts as scrolled through.")
    mentions: float = Field(
        1, ge=0, description="Uses of a page's tags in a student's posts above which it counts as discussed."
    )
    relational_index: bool = Field(
        False,
        description="Count pages' tags in forum posts. This reads message text and needs its own GRANT.",
    )
    prior: Chance = Field(0.5, description="Chance that a page is liked, before any indicator.")
    if_liked: tuple[Chance, Chance, Chance, Chance] = Field(
        (0.75, 0.7, 0.2, 0.4),
        description="Chances that a liked page is read at length, scrolled, printed or saved, and discussed.",
    )
    if_not_liked: tuple[Chance, Chance, Chance, Chance] = Field(
        (0.25, 0.35, 0.1, 0.2), description="The same four chances for a page that is not liked."
    )
    min_ratings: int = Field(30, ge=1, description="Ratings needed before the chances are fitted to them.")
    default_strength: float = Field(2, gt=0, description="How many ratings the default chances are worth.")
    liked_from: Chance = Field(0.7, description="Preference from which a page is called liked.")
    skimmed_to: Chance = Field(0.35, description="Preference up to which a page is called skimmed.")
    topics: dict[str, tuple[str, ...]] = Field(
        {},
        description="Topics, as `Parent/Child`, each with its items' ids or names (`*` is a wildcard). "
        "In a course where any matches, they replace sections and tags.",
    )
    levels: dict[Level, tuple[str, ...]] = Field(
        {}, description="For a level, its items' ids or names (`*` is a wildcard). This overrides tags."
    )
    level_tags: dict[Level, tuple[str, ...]] = Field(
        {
            "beginning": ("beginner", "principiante", "básico"),
            "intermediate": ("intermedio",),
            "advanced": ("avanzado",),
        },
        description="Tags that give a page a level, beside the level's own name.",
    )
    signal_seconds: int = Field(600, ge=1, description="Most seconds that one reading signal can add.")
    signal_actions: int = Field(
        200, ge=1, description="Most scrolls or prints that one reading signal can add."
    )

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
