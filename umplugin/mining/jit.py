"""Compiles hot loops with numba, and keeps the machine code between runs."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """numba caches beside the source where it can write, and else under NUMBA_CACHE_DIR or the home folder."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
