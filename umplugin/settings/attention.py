"""Settings of the attention list."""

from umplugin.settings.section import Section


class AttentionSettings(Section):
    """The attention list."""
