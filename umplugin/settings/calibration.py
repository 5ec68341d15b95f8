"""Settings of the calibration."""

from umplugin.settings.section import Section


class CalibrationSettings(Section):
    """The calibration."""
