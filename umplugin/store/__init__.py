"""A folder, readable by its owner only, with the results and what people typed."""

from pathlib import Path

from umplugin.errors import InputError
from umplugin.store.results import CourseInfo, ResultStore, Snapshot
from umplugin.store.typed import TypedStore

__all__ = ["CourseInfo", "Snapshot", "Store"]

TYPED_FILE = "typed.sqlite"


class Store:
    """Safe to share between threads. Each process opens its own."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = folder
        if not (create or self.exists(folder)):
            raise InputError(
                f"There is no store in {folder}. Give --config or --store, or run `umplugin run` first."
            )
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.typed = TypedStore(folder / TYPED_FILE)
        self.results = ResultStore(folder / "results.sqlite")

    @staticmethod
    def exists(folder: Path) -> bool:
        try:
            return (folder / TYPED_FILE).exists()
        except PermissionError:
            raise InputError(
                f"The store in {folder} is closed to this user. Run as its owner, or `chown -R` it."
            ) from None
