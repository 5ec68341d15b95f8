"""A saved model: rules for each stage of a course, as plain data that names nobody."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from umplugin.core.days import DAY
from umplugin.core.errors import InputError
from umplugin.mining.habits.features import feature_names
from umplugin.mining.habits.outcome import Standing
from umplugin.mining.habits.rules import Rule, Scorer
from umplugin.mining.habits.study import HABITS


@dataclass(frozen=True)
class Stage:
    """What told the clusters apart `day` days into the course, and each cluster's mean features then."""

    day: FiniteFloat
    rules: tuple[Rule, ...]
    means: tuple[tuple[FiniteFloat | None, ...], ...]


@dataclass(frozen=True)
class HabitModel:
    """Clusters run from 0, the largest, and `standings` has one entry for each."""

    actions: tuple[str, ...]
    max_pause: Annotated[FiniteFloat, Field(gt=0)]
    standings: Annotated[tuple[Standing, ...], Field(min_length=2)]
    stages: Annotated[tuple[Stage, ...], Field(min_length=1)]
    # Whether the rules are over study habits, and which of those went with better results.
    study: bool = False
    linked: tuple[Literal[HABITS], ...] = ()  # type: ignore[valid-type]
    # For each week of term: the share of students who came, and the hand-ins a student.
    term: tuple[tuple[FiniteFloat, FiniteFloat], ...] = ()

    def __post_init__(self) -> None:
        names, clusters = set(self.features), range(len(self.standings))
        for stage in self.stages:
            if [len(means) for means in stage.means] != [len(self.features)] * len(clusters):
                raise ValueError("a stage needs a mean for each cluster and feature")
            for rule in stage.rules:
                if rule.cluster not in clusters or any(test.feature not in names for test in rule.conditions):
                    raise ValueError(f"the rule {rule} names an unknown cluster or feature")

    @cached_property
    def features(self) -> list[str]:
        return list(HABITS) if self.study else feature_names(self.actions)

    def stage_at(self, seconds: float) -> Stage:
        """The stage nearest to so long after the course's start."""
        return min(self.stages, key=lambda stage: abs(stage.day - seconds / DAY))

    def scorer(self, stage: Stage) -> Scorer:
        return Scorer(stage.rules, self.features, len(self.standings))

    def to_data(self) -> dict[str, Any]:
        """Lists, dictionaries, numbers and text, ready for JSON."""
        data: dict[str, Any] = _adapter().dump_python(self, mode="json")
        return data

    @staticmethod
    def from_data(data: Any) -> "HabitModel":
        try:
            return _adapter().validate_python(data)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "the model"
            raise InputError(
                f"This is not a saved model of habits ({place}: {fault['msg']}). Save the model again."
            ) from None

    def save(self, path: Path) -> None:
        """As `umplugin export habit_model --format json` does: a list of one model."""
        path.write_text(json.dumps([self.to_data()], ensure_ascii=False, indent=1), "utf-8")

    @staticmethod
    def load(path: Path) -> "HabitModel":
        try:
            (data,) = json.loads(path.read_bytes())
        except OSError as error:
            raise InputError(f"The model {path} cannot be read: {error.strerror}. Check its path.") from None
        except (ValueError, TypeError, RecursionError):
            raise InputError(
                f"{path} holds no saved model. Make one with `umplugin export habit_model --format json`."
            ) from None
        return HabitModel.from_data(data)


@cache
def _adapter() -> TypeAdapter[HabitModel]:
    return TypeAdapter(HabitModel)
