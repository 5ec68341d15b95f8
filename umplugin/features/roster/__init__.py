"""Who and what the course holds, and its options. Every page needs its tables, so they are in `core`."""

from umplugin.core.roster import ROSTER as ROSTER
