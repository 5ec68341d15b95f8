"""Settings of reading files."""

from umplugin.settings.section import Section


class FileSettings(Section):
    """Reading files."""
