"""One typed tree of settings."""

from pathlib import Path
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from umplugin.path_language.check import check
from umplugin.settings.attention import AttentionSettings
from umplugin.settings.behaviours import BehaviourSettings
from umplugin.settings.calibration import CalibrationSettings
from umplugin.settings.collaboration import CollaborationSettings
from umplugin.settings.common import OutcomeSettings, PageSettings, SessionSettings
from umplugin.settings.differences import DifferenceSettings
from umplugin.settings.files import FileSettings
from umplugin.settings.moodle import MoodleSettings
from umplugin.settings.patterns import PatternSettings
from umplugin.settings.preferences import PreferenceSettings
from umplugin.settings.profiles import ProfileSettings
from umplugin.settings.recommendations import RecommendationSettings
from umplugin.settings.run import RunSettings
from umplugin.settings.section import Section
from umplugin.settings.serve import ServeSettings


class Settings(Section):
    """`Settings()` holds the defaults; `settings.load.load_settings` reads the user's."""

    source: str = Field("", repr=False, description="The SOURCE to read when a command names none.")
    secret: str = Field(
        "", repr=False, description="The secret that the service shares with the Moodle block."
    )
    store: Path = Field(Path("umplugin-store"), description="The folder that holds the store.")
    timezone: str = Field(
        "", description="Time zone, such as Europe/Madrid; empty for the site's, or else UTC."
    )
    seed: int = Field(0, ge=0, description="Seed of every random choice.")
    paths: dict[str, str] = Field({}, description="Expected paths, each a name and an expression.")
    moodle: MoodleSettings = Field(default_factory=MoodleSettings)
    files: FileSettings = Field(default_factory=FileSettings)
    run: RunSettings = Field(default_factory=RunSettings)
    serve: ServeSettings = Field(default_factory=ServeSettings)
    pages: PageSettings = Field(default_factory=PageSettings)
    sessions: SessionSettings = Field(default_factory=SessionSettings)
    outcome: OutcomeSettings = Field(default_factory=OutcomeSettings)
    collaboration: CollaborationSettings = Field(default_factory=CollaborationSettings)
    calibration: CalibrationSettings = Field(default_factory=CalibrationSettings)
    patterns: PatternSettings = Field(default_factory=PatternSettings)
    profiles: ProfileSettings = Field(default_factory=ProfileSettings)
    differences: DifferenceSettings = Field(default_factory=DifferenceSettings)
    behaviours: BehaviourSettings = Field(default_factory=BehaviourSettings)
    attention: AttentionSettings = Field(default_factory=AttentionSettings)
    preferences: PreferenceSettings = Field(default_factory=PreferenceSettings)
    recommendations: RecommendationSettings = Field(default_factory=RecommendationSettings)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        if not zone:
            return zone
        zones = {name.casefold(): name for name in available_timezones()}
        if zone.casefold() not in zones:
            raise ValueError(f"{zone!r} is not a time zone; use a name such as Europe/Madrid")
        return zones[zone.casefold()]

    @field_validator("paths")
    @classmethod
    def _valid_paths(cls, paths: dict[str, str]) -> dict[str, str]:
        for name, expression in paths.items():
            check(name, expression)
        return paths
