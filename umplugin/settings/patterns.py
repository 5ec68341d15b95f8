"""Settings of sequential patterns and routes."""

from umplugin.settings.section import Section


class PatternSettings(Section):
    """Sequential patterns and routes."""
