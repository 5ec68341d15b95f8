"""Settings of a run."""

from umplugin.settings.section import Section


class RunSettings(Section):
    """A run."""
