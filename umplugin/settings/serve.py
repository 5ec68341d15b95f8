"""Settings of the service."""

from umplugin.settings.section import Section


class ServeSettings(Section):
    """The service."""
