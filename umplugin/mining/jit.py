"""Compiles hot loops with numba, and keeps the machine code between runs."""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from numba.core import event

from umplugin.mining.cache import sharing

# No kernel is called from C, and a wrapper for that takes time to compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _FirstCompilation(event.Listener):
    def on_start(self, _: event.Event) -> None:
        if sharing.is_set() and (os.cpu_count() or 1) > 1:
            sharing.clear()
            # It only fills the cache, so nothing depends on how it ends.
            command = [sys.executable, "-P", "-m", "umplugin.mining.warming"]
            atexit.register(
                subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).kill
            )

    def on_end(self, _: event.Event) -> None:
        """numba asks for it."""


event.register("numba:compile", _FirstCompilation())


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Use as @kernel or @kernel(fastmath=True)."""
    if function is None:
        return partial(kernel, **options)
    compiled = partial(numba.njit, function, **_OPTIONS | options)
    try:
        return compiled(cache=True)
    except RuntimeError:  # There is no folder to write to, so each process compiles for itself.
        return compiled()
