"""Compiles hot loops with numba, and keeps the machine code between runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Use as @kernel or @kernel(fastmath=True)."""
    if function is None:
        return partial(kernel, **options)
    compiled = partial(numba.njit, function, **{"nogil": True, "error_model": "numpy", **options})
    try:
        return compiled(cache=True)
    except RuntimeError:  # There is no folder to write to, so each process compiles for itself.
        return compiled()
