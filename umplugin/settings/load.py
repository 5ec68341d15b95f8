"""Reads settings from umplugin.toml, UMPLUGIN_* variables and --set, each overriding the one before."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from umplugin.core.errors import InputError
from umplugin.settings import Settings

DEFAULT_FILE = Path("umplugin.toml")
PREFIX = "UMPLUGIN_"


def load_settings(file: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Settings:
    """`overrides` has dotted keys. A text given for a list or a table is read as TOML."""
    tree = _read(file or DEFAULT_FILE) if file or DEFAULT_FILE.exists() else {}
    variables = {
        name.removeprefix(PREFIX).lower().replace("__", "."): value
        for name, value in os.environ.items()
        if name.startswith(PREFIX)
    }
    return settings_from({**variables, **(overrides or {})}, tree)


def settings_from(values: Mapping[str, Any], tree: dict[str, Any] | None = None) -> Settings:
    """Settings from dotted keys, laid over a nested tree."""
    tree = tree or {}
    fields = dict(setting_fields())
    for key, value in values.items():
        *sections, leaf = key.split(".", 1) if key.startswith("paths.") else key.split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
            if not isinstance(branch, dict):
                raise InputError(f"The setting {section} holds one value, so there is no {key}.")
        branch[leaf] = _parsed(key, value, fields.get(key))
    try:
        return Settings.model_validate(tree)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0], list(fields))) from None


def setting_fields(model: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Every setting, by its dotted key."""
    for name, field in model.model_fields.items():
        kind = field.annotation
        if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from setting_fields(kind, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _read(file: Path) -> dict[str, Any]:
    try:
        tree = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the settings file {file}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"The settings file {file} is not TOML in UTF-8: {error}.") from None
    # Cron and systemd start in other folders than the administrator's shell.
    if isinstance(tree.get("store"), str):
        tree["store"] = file.parent / Path(tree["store"]).expanduser()
    return tree


def _parsed(key: str, value: Any, field: FieldInfo | None) -> Any:
    if not (field and isinstance(value, str) and get_origin(field.annotation) in (list, tuple, set, dict)):
        return value
    if not value.lstrip().startswith(("[", "{")):
        return [part.strip() for part in value.split(",") if part.strip()]
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except ValueError:
        raise InputError(f'Cannot read the value of {key}; write a list as a,b or ["a", "b"].') from None


def _explain(problem: Any, known: list[str]) -> str:
    key, value = ".".join(map(str, problem["loc"])), problem["input"]
    if problem["type"] != "extra_forbidden":
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        return f"The setting {key} is not valid: {cause[0].lower()}{cause[1:]}."
    while isinstance(value, dict) and value:
        leaf, value = next(iter(value.items()))
        key += f".{leaf}"
    name = key.rpartition(".")[2]
    if name in known:
        return f"There is no setting {key}; {name} belongs to no section, so put it above the first one."
    closest = [other for other in known if other.endswith(f".{name}")]
    closest = get_close_matches(key, closest, n=1, cutoff=0) or get_close_matches(key, known, n=1)
    return f"There is no setting {key}; " + (
        f"did you mean {closest[0]}?" if closest else "`umplugin settings` lists them all."
    )
