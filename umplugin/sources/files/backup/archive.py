"""The files in a backup, one after another, without unpacking them to disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from umplugin.core.errors import InputError
from umplugin.settings.files import FileSettings
from umplugin.sources.files.opening import check_size

Members = Iterator[tuple[str, IO[bytes]]]


def tar_members(path: Path, stream: IO[bytes], settings: FileSettings) -> Members:
    unpacked = 0
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        # A member states its size before its content, so one that is too large costs nothing.
        for count, member in enumerate(archive, 1):
            unpacked += member.size
            check_size(path, unpacked, settings, count)
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name.removeprefix("./"), content


def check_zip(path: Path, archive: zipfile.ZipFile, settings: FileSettings) -> None:
    members = archive.infolist()
    check_size(path, sum(member.file_size for member in members), settings, len(members))
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{path} has a password. Save it without one.")


def zip_members(archive: zipfile.ZipFile) -> Members:
    for member in archive.infolist():
        with archive.open(member) as content:
            yield member.filename, content
