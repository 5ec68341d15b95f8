"""Processes that work beside this one, and end with it."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def process_pool(size: int, niceness: int = 0) -> ProcessPoolExecutor:
    # A new process enters the working folder by its path, which after sudo may be closed to it.
    if not os.access(Path.cwd(), os.X_OK):
        os.chdir("/")
    # This process has threads, which would not survive a fork.
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start, (niceness,))


def sweep_seldom() -> None:
    """Imports and analyses make many objects and little garbage: sweeping them takes a fifth of the time."""
    gc.set_threshold(100_000)


def _start(niceness: int) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    os.nice(niceness)
    sweep_seldom()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
