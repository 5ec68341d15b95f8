"""A folder of static pages. Each course's part is replaced whole, and what the user put there stays."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from itertools import count, takewhile
from pathlib import Path
from typing import Self

from filelock import FileLock

from umplugin.core.catalogue import catalogue
from umplugin.core.errors import InputError
from umplugin.store import SCRAP_FOLDER

# Marks a folder as ours. In a course's, it has the store's mark, and then the digest and path of each file.
MARKER = ".umplugin"
_LEAVING = ".leaving"
# Where a marker lists no files, ours are known by their names.
_ID = r"[a-z0-9_~-]+"
_OUR_NAMES = re.compile(
    rf"(portlet|overview|collaboration|routes|habits|students|options)\.html|tables/[a-z_]+(-group-{_ID})?\.csv"
    rf"|(students|views|for-students/{_ID})/{_ID}\.(html|json|owl)"
)
_log = logging.getLogger(__name__)

# Each path, with its content.
Files = Iterator[tuple[str, bytes]]


def check_folder(out: Path, store: Path) -> None:
    if not (out / MARKER).exists():
        for path in filter(Path.exists, [out / "index.html", *out.glob("course-*")]):
            raise InputError(f"{path} is not umplugin's and would be replaced; give --out another folder.")
    if any(_marker(marker.parent)[:1] != [_mark_of(store)] for marker in out.glob(f"course-*/{MARKER}")):
        raise InputError(
            f"{out} holds the report of another store. Give --out another folder, or delete that one."
        )


class ReportFolder(ExitStack):
    def __init__(self, out: Path, store: Path) -> None:
        super().__init__()
        self.out, self._store = out, store

    def __enter__(self) -> Self:
        check_folder(self.out, self._store)
        _write(self.out / MARKER, b"")
        self.enter_context(FileLock(self._store / "render.lock", mode=0o600))
        # Out of the reader's sight, unless it could then not be moved into place at a stroke.
        near = self._store.stat().st_dev == self.out.stat().st_dev
        self._draft = self._store / SCRAP_FOLDER / "report" if near else self.out / ".draft"
        shutil.rmtree(self._draft, ignore_errors=True)
        self.callback(shutil.rmtree, self._draft, ignore_errors=True)
        for left in self.out.glob(f".course-*{_LEAVING}"):
            self._clear_away(left.name[1:].removesuffix(_LEAVING))
        return self

    def parts(self) -> set[str]:
        return {marker.parent.name for marker in self.out.glob(f"course-*/{MARKER}")}

    def replace(self, name: str, files: Files) -> None:
        draft, lines = self._draft / name, [_mark_of(self._store)]
        _write(draft / MARKER, b"")
        for path, content in files:
            _write(draft / path, content)
            lines.append(f"{sha256(content).hexdigest()} {path}")
        # If an erasure has cleared the draft meanwhile, this fails, and half a report replaces nothing.
        (draft / MARKER).stat()
        _write(draft / MARKER, "\n".join(lines).encode())
        if (self.out / name).exists():
            (self.out / name).rename(self._leaving(name))
        shutil.move(draft, self.out / name)
        self._clear_away(name)

    def remove(self, name: str) -> None:
        (self.out / name).rename(self._leaving(name))
        self._clear_away(name)

    def write_index(self, content: bytes) -> Path:
        _write(self._draft / "index.html", content)
        return Path(shutil.move(self._draft / "index.html", self.out / "index.html"))

    def _leaving(self, name: str) -> Path:
        return self.out / f".{name}{_LEAVING}"

    def _clear_away(self, name: str) -> None:
        """Delete a part's old version, after moving the user's own files out of it."""
        old = self._leaving(name)
        if not old.exists():
            return
        marker = _marker(old)
        digests = {path: digest for digest, _, path in (line.partition(" ") for line in marker[1:])}
        for file in [file for file in old.rglob("*") if file.is_symlink() or not file.is_dir()]:
            path = file.relative_to(old).as_posix()
            if digests:
                ours = path in digests and digests[path] == sha256(file.read_bytes()).hexdigest()
            else:
                ours = bool(marker and _OUR_NAMES.fullmatch(path)) and _looks_ours(file)
            if not ours and path != MARKER:
                _move_beside(file, self.out / name / path)
            elif ours:
                file.unlink()
        shutil.rmtree(old)


def _looks_ours(file: Path) -> bool:
    if file.suffix == ".csv":
        return file.stem.partition("-group-")[0] in catalogue()
    return file.suffix != ".html" or b'class="um' in file.read_bytes()


def _move_beside(file: Path, wanted: Path) -> None:
    others = (wanted.with_stem(f"{wanted.stem}.kept-{number}") for number in count(1))
    place = next(other for other in others if not other.exists()) if wanted.exists() else wanted
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.rename(place)
    if place != wanted:
        _log.warning("%s had been changed. That version is now %s.", wanted, place.name)


def _marker(folder: Path) -> list[str]:
    return (folder / MARKER).read_text().splitlines() if (folder / MARKER).exists() else []


def _mark_of(store: Path) -> str:
    return sha256(bytes(store.resolve())).hexdigest()


def _write(file: Path, content: bytes) -> None:
    for folder in reversed(list(takewhile(lambda parent: not parent.exists(), file.parents))):
        folder.mkdir(mode=0o700)
    with open(file, "wb", opener=partial(os.open, mode=0o600)) as stream:
        stream.write(content)
