"""Settings of reading Moodle's database."""

from umplugin.settings.section import Section


class MoodleSettings(Section):
    """Reading Moodle's database."""
