"""Writes docs/settings.md from the code's own descriptions: `make reference`."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
from pydantic_core import to_jsonable_python

from umplugin.cli import cli
from umplugin.settings.load import setting_fields
from umplugin.tables import catalogue

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
INTRODUCTION = """# Settings, commands and tables

Settings come from `umplugin.toml` (or `--config FILE`), then from variables, then from `--set KEY=VALUE`;
the later one wins. A variable's name is `UMPLUGIN_` and the key in capitals, with `__` for the dot:
`UMPLUGIN_MOODLE__PREFIX`. Outside the file, write a list as `a,b` and a table as in TOML. A relative `store`
in the file is taken from the file's folder. An unknown key is an error.

```toml
timezone = "Europe/Madrid"

[sessions]
gap_minutes = 20

[paths]
"Read, then test" = '"Notes*"+ ; "Quiz*"'
```

`make reference` writes this page from the code.
"""


def commands(group: click.Group = cli, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def usage(name, command):
    context = click.Context(command)
    words = [name]
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            words += parameter.get_usage_pieces(context)
        elif parameter.name not in ("config", "assignments", "store"):
            option = parameter.get_help_record(context)[0]
            words.append(option if parameter.required else f"[{option}]")
    return f"`{' '.join(words)}`"


def default(field):
    text = json.dumps(to_jsonable_python(field.get_default(call_default_factory=True)), ensure_ascii=False)
    return {"null": "", '""': "", "[]": "", "{}": ""}.get(text, f"`{text}`")


def reference():
    parts = [INTRODUCTION]
    for section, fields in groupby(setting_fields(), lambda field: field[0].rpartition(".")[0]):
        rows = [(f"`{key}`", default(field), field.description) for key, field in fields]
        parts += [f"## {section or 'General'}\n", table(["Setting", "Default", "Meaning"], rows)]
    rows = [(usage(name, command), command.get_short_help_str(200)) for name, command in commands()]
    parts += [
        "## Commands\n",
        "Every command takes `--config`, `--set` and `--store`. The exit code is 0 for success,\n"
        "1 when some course failed, and 2 for bad input or settings.\n",
        table(["`umplugin ...`", "Does"], rows),
    ]
    rows = [
        (f"`{t.name}`", ", ".join(t.columns), t.about) for _, t in sorted(catalogue().items()) if t.exported
    ]
    parts += [
        "## Tables\n",
        "`umplugin export TABLE` writes these. `user` is the LMS's id, or the name where a source has no\n"
        "ids. Times are ISO 8601 in the course's zone. In CSV, a text that a spreadsheet would run as a\n"
        "formula begins with `'`.\n",
        table(["Table", "Columns", "Holds"], rows),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
