"""Compiles hot loops with numba, and keeps the machine code between runs."""

from functools import partial
from typing import Any

import numba

# Use as @kernel or @kernel(fastmath=True). numba caches beside the source where it can write,
# and else under NUMBA_CACHE_DIR or the home folder.
kernel: Any = partial(numba.njit, cache=True, nogil=True, error_model="numpy")
