"""Sequential pattern mining: PrefixSpan (Pei and others) with the bit masks of SPAM (Ayres and others)."""

from umplugin.mining.sequences.data import Patterns, Sequences
from umplugin.mining.sequences.miner import Kind, TooManyPatterns, mine

__all__ = ["Kind", "Patterns", "Sequences", "TooManyPatterns", "mine"]
