"""Where numba keeps machine code between runs."""

import os
from pathlib import Path
from threading import Event

sharing = Event()


def keep_compiled_code_in(folder: Path) -> None:
    """Only if numba can write neither beside the source nor at home. Call it before numba is imported."""
    usual = Path(__file__).parent, Path(os.environ.get("XDG_CACHE_HOME") or Path("~").expanduser())
    if not any(os.access(place, os.W_OK) for place in usual):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(folder.absolute()))


def share_compiling() -> None:
    """Should this process have to compile, let another do half. For commands, which people wait for."""
    sharing.set()
