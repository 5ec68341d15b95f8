"""Settings of behaviour discovery."""

from umplugin.settings.section import Section


class BehaviourSettings(Section):
    """Behaviour discovery."""
