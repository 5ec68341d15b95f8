"""A simulated Moodle site of any size, for the demo, the tests and the benchmarks."""

from umplugin.demo.database import load, write_sqlite
from umplugin.demo.site import Site, simulate

__all__ = ["Site", "load", "simulate", "write_sqlite"]
