"""Moodle's database as a source."""

from umplugin.sources.moodle.site import MoodleSite

__all__ = ["MoodleSite"]
