"""Finds files and gets at their bytes, within the size limits."""

import gzip
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import chardet

from umplugin.core.errors import InputError
from umplugin.settings.files import FileSettings

# Opens a file's unpacked bytes from their start.
Content = Callable[[], IO[bytes]]

_MEGABYTE = 1_000_000
SAMPLE_BYTES = 8 * _MEGABYTE
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5"]
_ENCODINGS += [f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))]


def short_names(paths: Iterable[Path]) -> dict[Path, str]:
    """As little of each path as tells the files apart, since the names appear on pages."""
    whole = {path: path.absolute() for path in paths}
    folder = os.path.commonpath([path.parent for path in whole.values()] or [Path.cwd()])
    return {path: str(absolute.relative_to(folder)) for path, absolute in whole.items()}


def find_files(paths: Sequence[Path]) -> dict[Path, bool]:
    """Each file once, in an order of its own, and whether it was named rather than found in a folder."""
    found: dict[Path, bool] = {}
    for path in paths:
        if path.is_dir():
            for inner in path.rglob("*"):
                hidden = any(step.startswith((".", "~$")) for step in inner.relative_to(path).parts)
                if inner.is_file() and not hidden:
                    found.setdefault(inner, False)
        elif path.exists():
            found[path] = True
        else:
            raise InputError(f"There is no file or folder {path}. Check its name.")
    return dict(sorted(found.items()))


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, gzipped or not. Damage met while it is open becomes an InputError."""
    try:
        with path.open("rb") as stream:
            packed = stream.peek(2).startswith(b"\x1f\x8b")
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if packed else stream
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile):
        raise damaged(str(path)) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None


def damaged(name: str) -> InputError:
    return InputError(
        f"{name} is truncated or damaged. Check that it opens in its own program, and that all of it arrived."
    )


def check_size(path: Path, unpacked: int, settings: FileSettings, members: int = 1, packed: int = 0) -> None:
    """`packed` is how much of the file gave that, where it is not all."""
    if unpacked > settings.max_megabytes * _MEGABYTE:
        limit, key = f"{settings.max_megabytes:,} MB unpacked", "max_megabytes"
    elif unpacked > max(50 * _MEGABYTE, settings.max_ratio * (packed or path.stat().st_size)):
        limit, key = f"{settings.max_ratio} times its packed size", "max_ratio"
    elif members > settings.max_members:
        limit, key = f"{settings.max_members:,} files", "max_members"
    else:
        return
    raise InputError(f"{path} is too large: the size limit is {limit}. If you trust it, raise files.{key}.")


def content_of(path: Path, stream: IO[bytes], settings: FileSettings) -> Content:
    """A packed file is measured first, without keeping what comes out."""
    if not isinstance(stream, gzip.GzipFile):
        check_size(path, path.stat().st_size, settings)
        return lambda: path.open("rb")
    while stream.read(_MEGABYTE):
        check_size(path, stream.tell(), settings, packed=cast(IO[bytes], stream.fileobj).tell())
    return lambda: cast(IO[bytes], gzip.open(path))


def encoding_of(sample: bytes, settings: FileSettings) -> str | None:
    """None for bytes that are not text."""
    found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    return settings.encoding or found["encoding"]
