"""Settings of preferences and topics."""

from umplugin.settings.section import Section


class PreferenceSettings(Section):
    """Preferences and topics."""
