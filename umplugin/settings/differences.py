"""Settings of action coding and differential sequence mining."""

from pydantic import Field

from umplugin.settings.section import Section


class DifferenceSettings(Section):
    coding: dict[str, str] = Field(
        {}, description="Codes for actions, over the built-in ones; an empty code leaves the action out."
    )
    qualifiers: bool = Field(True, description="Whether codes carry qualifiers such as short or passed.")
    short_read_seconds: float = Field(15, ge=0, description="A read that lasts less than this is short.")
    pass_score: float = Field(0.66, ge=0, le=1, description="A quiz with a higher score than this is passed.")
    prompt_days: float = Field(
        7, ge=0, description="Days after a hint or recommendation in which following it counts as prompted."
    )
    condense: bool = Field(False, description="Whether a run of one action counts as one repeated action.")
    max_gap: int = Field(0, ge=0, description="Actions that may lie between two steps of a pattern.")
    max_length: int = Field(5, ge=1, description="Most steps in a pattern.")
    min_support: float = Field(0.5, gt=0, le=1, description="Share of a group that must have a pattern.")
    budget: int = Field(
        10_000, ge=1, description="Most frequent patterns in a group; beyond it the support rises."
    )
    max_p: float = Field(0.05, gt=0, le=1, description="Patterns with a lower p are kept; 1 keeps all.")
    full_weight_actions: int = Field(
        20, ge=1, description="A student with fewer actions weighs less in a page's test of rates."
    )
    min_students: int = Field(5, ge=2, description="Fewest active students on each side of a comparison.")
    groups: list[str] = Field(
        [], description="Names or ids of the groups to compare in pairs; empty for the largest ones."
    )
    max_groups: int = Field(6, ge=0, description="Most groups compared when none are named.")
    shown_q: float = Field(
        0.05, gt=0, le=1, description="False discovery rate of a page, shared among comparisons of one kind."
    )
    profile_grade_p: float = Field(
        0.0005,
        gt=0,
        le=1,
        description="A page compares profiles only if their grades differ at this p; 1 for all.",
    )
    shown_accounts_for: float = Field(
        0.8,
        gt=0,
        description="Share of a part's difference at which a page shows the longer pattern instead.",
    )
    shown_per_action: int = Field(
        2, ge=1, description="Most shown patterns of one side that share an action."
    )
    shown: int = Field(6, ge=1, description="Most patterns that a page shows for one comparison.")
    shown_ratio: float = Field(
        1.2, ge=1, description="Least ratio between the two sides' rates for a page to show a pattern."
    )
