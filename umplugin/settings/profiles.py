"""Settings of student profiles."""

from umplugin.settings.section import Section


class ProfileSettings(Section):
    """Student profiles."""
