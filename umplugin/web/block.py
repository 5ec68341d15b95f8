"""Packs the Moodle block into the zip that Moodle's plugin installer takes."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

READABLE_FILE = 0o100644


def write_zip(path: Path) -> None:
    with ZipFile(path, "w") as archive:
        # Moodle wants one top folder, named as the plugin is without its "block_".
        for name, content in _contents(files("umplugin.block"), "umplugin"):
            entry = ZipInfo(name)
            entry.external_attr = READABLE_FILE << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    # Root writes it, and someone else uploads it. It holds nothing private.
    path.chmod(READABLE_FILE)


def _contents(folder: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if child.name.startswith("__"):  # What makes it package data.
            continue
        if child.is_dir():
            yield from _contents(child, f"{name}/{child.name}")
        else:
            yield f"{name}/{child.name}", child.read_bytes()
