"""Writes docs/settings.md from the code's own descriptions: `make reference`."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
from pydantic_core import to_jsonable_python

from umplugin.cli import cli
from umplugin.core.catalogue import catalogue
from umplugin.features.campus import ACROSS
from umplugin.pipeline.research import ON_REQUEST
from umplugin.settings.load import setting_fields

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

The methods' parameters are in [an appendix](parameters.md). `make reference` writes this page from the code.
"""


APPENDIX = PAGE.with_name("parameters.md")
APPENDIX_INTRODUCTION = """# Appendix: parameters

The methods' parameters and the readers' limits, which a site has no need to change. Each is set as any other
[setting](settings.md) is, as `SECTION.NAME`. This gives the meaning and the value of each in a section:

    umplugin settings attention

`make reference` writes this page from the code.
"""
# What an administrator might change. Any other setting goes into the appendix.
ADMINISTRATORS = [
    "source",
    "secret",
    "store",
    "timezone",
    "paths",
    "moodle.prefix",
    "moodle.user",
    "moodle.password",
    "moodle.log_url",
    "moodle.url",
    "moodle.categories",
    "moodle.only_with_block",
    "moodle.queries",
    "moodle.query_seconds",
    "moodle.connections",
    "moodle.rest",
    "files.date_order",
    "files.year",
    "files.timezone",
    "files.encoding",
    "files.staff",
    "files.students",
    "files.max_megabytes",
    "run.analyses",
    "run.workers",
    "run.scheduler",
    "run.minutes",
    "run.purge_share",
    "run.keep_days",
    "run.keep_unchosen_days",
    "run.keep_missing_days",
    "serve.host",
    "serve.port",
    "serve.threads",
    "pages.language",
    "pages.min_class",
    "pages.stale_hours",
    "sessions.gap_minutes",
    "outcome.item",
    "attention.quiet_days",
    "behaviours.model",
    "preferences.relational_index",
]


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


def settings_table(fields):
    return table(
        ["Setting", "Default", "Meaning"],
        [(f"`{key}`", default(field), field.description) for key, field in fields],
    )


def appendix():
    others = [key.rpartition(".") for key, _ in setting_fields() if key not in ADMINISTRATORS]
    rows = [
        (section, ", ".join(f"`{name}`" for *_, name in keys))
        for section, keys in groupby(others, lambda key: key[0])
    ]
    return "\n".join([APPENDIX_INTRODUCTION, table(["Section", "Names"], rows)])


def reference():
    fields = dict(setting_fields())
    parts = [INTRODUCTION, "## Settings\n", settings_table((key, fields[key]) for key in ADMINISTRATORS)]
    rows = [(usage(name, command), command.get_short_help_str(200)) for name, command in commands()]
    parts += [
        "## Commands\n",
        "Every command takes `--config`, `--set` and `--store`. The exit code is 0 for success,\n"
        "1 when some course failed, and 2 for bad input or settings.\n",
        table(["`umplugin ...`", "Does"], rows),
    ]
    rows = [
        (f"`{t.name}`", ", ".join(t.columns), t.about)
        for _, t in sorted({**catalogue(), **ON_REQUEST, **ACROSS}.items())
        if t.exported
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
    APPENDIX.write_text(appendix(), encoding="utf-8")
