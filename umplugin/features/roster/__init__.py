"""Who and what the course holds, and its options. Every page needs its tables, so they are in `core`."""

from umplugin.core.catalogue import Analysis

ANALYSES = (Analysis("roster", "tables", reads=("options.grouping", "options.outcome"), always=True),)
