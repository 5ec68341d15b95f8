"""HotSpot: a tree of ever narrower rules that single out one class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.mining.jit import kernel

Bits = NDArray[np.uint64]


@dataclass(frozen=True)
class Growth:
    """A rule covers `min_coverage` of its class and beats its parent by `min_improvement`."""

    min_coverage: float = 0.33
    min_improvement: float = 0.01
    branching: int = 2
    depth: int = 3


@dataclass(frozen=True)
class Tree:
    """One rule a node: its tests (padded with -1), the rows that it covers and its quality."""

    paths: Ints
    covers: Bits
    confidence: Floats
    coverage: Floats
    is_leaf: Mask


def pack(flags: Mask) -> Bits:
    """Rows of flags as rows of 64-bit words."""
    padded = np.zeros((len(flags), -(-flags.shape[1] // 64) * 64), dtype=bool)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1).view(np.uint64)


def unpack(words: Bits, count: int) -> NDArray[np.uint8]:
    return np.unpackbits(words.view(np.uint8), axis=1, count=count)


def grow_tree(passed: Bits, features: Ints, members: Mask, growth: Growth) -> Tree:
    """Grow the tree of a class, given the packed rows that pass each test and its feature.

    Tests come sorted by feature. The root, which has no test, is not returned.
    """
    room = sum(growth.branching**level for level in range(growth.depth + 1))
    paths = np.full((room, growth.depth), -1)
    covers = np.zeros((room, passed.shape[1]), dtype=np.uint64)
    counts = np.zeros((room, 2), dtype=np.int64)
    is_leaf = np.ones(room, dtype=bool)
    covers[0], target = pack(np.stack([np.ones_like(members), members]))
    counts[0] = members.sum(), len(members)
    min_hits = max(1.0, growth.min_coverage * counts[0, 0] - 1e-9)
    ratio = 1.0 + growth.min_improvement
    size = _grow(passed, features, target, min_hits, ratio, growth.branching, paths, covers, counts, is_leaf)
    hits, covered = counts[1:size].T
    return Tree(paths[1:size], covers[1:size], hits / covered, hits / counts[0, 0], is_leaf[1:size])


@kernel
def _ones(word: np.uint64) -> np.int64:
    """Count set bits; the compiler turns this form into one instruction."""
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def _is_known(paths: Ints, size: int) -> bool:
    """Whether an earlier node has the tests of node `size`, in any order."""
    depth = paths.shape[1]
    for node in range(1, size):
        same = 0
        for level in range(depth):
            test = paths[size, level]
            found = test < 0 and paths[node, level] < 0
            for other in range(depth):
                found = found or (test >= 0 and paths[node, other] == test)
            same += found
        if same == depth:
            return True
    return False


@kernel
def _grow(
    passed: Bits,
    features: Ints,
    target: Bits,
    min_hits: float,
    ratio: float,
    branching: int,
    paths: Ints,
    covers: Bits,
    counts: Ints,
    is_leaf: Mask,
) -> int:
    """Fill in the nodes breadth first; return how many there are. Ties go to wider coverage."""
    slots = features[-1] + 1 if len(features) else 0
    offers = np.zeros((slots, 3), dtype=np.int64)  # test, hits, covered
    node, size = 0, 1
    while node < size and paths[node, -1] < 0:
        level = 0
        while paths[node, level] >= 0:
            level += 1
        parent = counts[node, 0] / counts[node, 1]
        for slot in range(slots):
            offers[slot, 1], offers[slot, 2] = 0, 1
        for test in range(len(features)):
            hits, covered = 0, 0
            for word in range(len(target)):
                both = covers[node, word] & passed[test, word]
                covered += _ones(both)
                hits += _ones(both & target[word])
            if hits >= min_hits and hits / covered > parent and hits / covered >= parent * ratio:
                slot = features[test]
                if (hits * offers[slot, 2], hits) > (offers[slot, 1] * covered, offers[slot, 1]):
                    offers[slot, 0], offers[slot, 1], offers[slot, 2] = test, hits, covered
        children = 0
        while children < branching:
            best, hits, covered = -1, 0, 1
            for slot in range(slots):
                if (offers[slot, 1] * covered, offers[slot, 1]) > (hits * offers[slot, 2], hits):
                    best, hits, covered = slot, offers[slot, 1], offers[slot, 2]
            if best < 0:
                break
            offers[best, 1], is_leaf[node] = 0, False
            for step in range(paths.shape[1]):
                paths[size, step] = offers[best, 0] if step == level else paths[node, step]
            if not _is_known(paths, size):
                for word in range(len(target)):
                    covers[size, word] = covers[node, word] & passed[offers[best, 0], word]
                counts[size, 0], counts[size, 1] = hits, covered
                size += 1
                children += 1
        node += 1
    return size
