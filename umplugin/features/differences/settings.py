"""Settings of profiles, action coding and differential sequence mining."""

from umplugin.core.section import Amount, Count, Positive, Section, Share, setting


class DifferenceSettings(Section):
    coding: dict[str, str] = setting(
        {}, "Codes for actions, over the built-in ones; an empty code leaves the action out."
    )
    qualifiers: bool = setting(True, "Whether codes carry qualifiers such as short or passed.")
    short_read_seconds: Amount = setting(15, "A read that lasts less than this is short.")
    pass_score: Share = setting(0.66, "A quiz with a higher score than this is passed.")
    prompt_days: Amount = setting(
        7, "Days after a hint or recommendation in which following it counts as prompted."
    )
    condense: bool = setting(False, "Whether a run of one action counts as one repeated action.")
    max_gap: int = setting(0, "Actions that may lie between two steps of a pattern.", ge=0)
    max_length: Count = setting(5, "Most steps in a pattern.")
    min_support: float = setting(0.5, "Share of a group that must have a pattern.", gt=0, le=1)
    budget: Count = setting(10_000, "Most frequent patterns in a group; beyond it the support rises.")
    max_p: float = setting(0.05, "Patterns with a lower p are kept; 1 keeps all.", gt=0, le=1)
    full_weight_actions: Count = setting(
        20, "A student with fewer actions weighs less in a page's test of rates."
    )
    min_students: int = setting(5, "Fewest active students on each side of a comparison.", ge=2)
    groups: list[str] = setting(
        [], "Names or ids of the groups to compare in pairs; empty for the largest ones."
    )
    max_groups: int = setting(6, "Most groups compared when none are named.", ge=0)
    shown_q: float = setting(
        0.02, "False discovery rate of a page, shared among comparisons of one kind.", gt=0, le=1
    )
    shown_accounts_for: Positive = setting(
        0.8, "Share of a part's difference at which a page shows the longer pattern instead."
    )
    shown_per_action: Count = setting(2, "Most shown patterns of one side that share an action.")
    shown: Count = setting(6, "Most patterns that a page shows for one comparison.")
    shown_ratio: float = setting(
        1.2, "Least ratio between the two sides' rates for a page to show a pattern.", ge=1
    )


class ProfileSettings(Section):
    min_students: int = setting(20, "Active students needed before there are profiles.", ge=4)
    max_shares: int = setting(8, "Most kinds of action whose shares serve as variables.", ge=0)
    prior_actions: Amount = setting(
        20, "Actions in the class's proportions added to each student's, to steady small logs."
    )
    seeds: Count = setting(10, "Independent searches that vote on the profiles.")
    folds: int = setting(10, "Folds of the cross-validation that chooses their number.", ge=2)
    starts: Count = setting(1, "Random starts of EM in each fold.")
    max_profiles: Count = setting(6, "Most profiles.")
    min_size: int = setting(5, "Fewest students in a profile.", ge=2)
    min_share: float = setting(0.05, "Least share of the students in a profile.", ge=0, le=0.5)
    min_separation: Amount = setting(
        3.5, "Least Mahalanobis distance between two profiles; 0 for the paper's rule alone."
    )
    variance_floor: Positive = setting(0.1, "Least variance of a profile on a standardised variable.")
    sample: int = setting(500, "Most students that one search cross-validates on.", ge=20)
