"""Settings of recommendations."""

from umplugin.settings.section import Section


class RecommendationSettings(Section):
    """Recommendations."""
