"""Settings of differential sequence mining."""

from umplugin.settings.section import Section


class DifferenceSettings(Section):
    """Differential sequence mining."""
