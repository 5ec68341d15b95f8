"""One typed tree of settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import available_timezones

from pydantic import Field, create_model, field_validator

from umplugin.core.catalogue import features
from umplugin.core.section import Section, setting
from umplugin.settings.common import OutcomeSettings, PageSettings, RunSettings, ServeSettings
from umplugin.settings.files import FileSettings
from umplugin.settings.moodle import MoodleSettings


class _Shared(Section):
    source: str = setting("", "The SOURCE to read when a command names none.", repr=False)
    secret: str = setting("", "The secret that the service shares with the Moodle block.", repr=False)
    store: Path = setting(Path("umplugin-store"), "The folder that holds the store.")
    timezone: str = setting("", "Time zone, such as Europe/Madrid; empty for the site's, or else UTC.")
    seed: int = setting(0, "Seed of every random choice.", ge=0)
    moodle: MoodleSettings = Field(default_factory=MoodleSettings)
    files: FileSettings = Field(default_factory=FileSettings)
    run: RunSettings = Field(default_factory=RunSettings)
    serve: ServeSettings = Field(default_factory=ServeSettings)
    pages: PageSettings = Field(default_factory=PageSettings)
    outcome: OutcomeSettings = Field(default_factory=OutcomeSettings)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        if not zone:
            return zone
        zones = {name.casefold(): name for name in available_timezones()}
        if zone.casefold() not in zones:
            raise ValueError(f"{zone!r} is not a time zone; use a name such as Europe/Madrid")
        return zones[zone.casefold()]


if TYPE_CHECKING:

    class Settings(_Shared):
        def __getattr__(self, section: str) -> Any: ...

else:
    Settings = create_model(
        "Settings",
        __base__=_Shared,
        __module__=__name__,
        __doc__="`Settings()` holds the defaults, and `Settings(sessions={'gap_minutes': 20})` changes one.",
        **{
            key: (kind, Field(default_factory=kind))
            for feature in features()
            for key, kind in getattr(feature, "SETTINGS", {}).items()
        },
    )
