"""Lloyd's k-means from many starts at once: one matrix product serves every run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.mining.jit import kernel

# Products of one batch; small enough to stay in the processor's cache.
_BATCH_CELLS = 250_000


@dataclass(frozen=True)
class Runs:
    """Where each run ended: centres (run, cluster, feature), squared error and cluster sizes."""

    centres: Floats
    errors: Floats
    sizes: Ints


def run_kmeans(rows: Floats, starts: Floats, max_iter: int) -> Runs:
    """Run k-means from each set of starting centres until no row changes cluster."""
    # Centred rows lose little in single precision, which doubles the speed of the product.
    origin = rows.mean(axis=0)
    rows = np.ascontiguousarray(rows - origin)
    columns = np.ascontiguousarray(rows.T, dtype=np.float32)
    count, k, width = starts.shape
    centres = np.ascontiguousarray(starts - origin, dtype=np.float32)
    labels = np.full((count, len(rows)), -1, dtype=np.int32)
    sums = np.zeros((count, k, width))
    sizes = np.zeros((count, k), dtype=np.int64)
    batch = max(1, _BATCH_CELLS // (k * len(rows)))
    for first in range(0, count, batch):
        moving = np.arange(first, min(first + batch, count))
        for _ in range(max_iter):
            products = centres[moving].reshape(-1, width) @ columns
            moving = moving[_step(rows, products, moving, centres, labels, sums, sizes)]
            if not len(moving):
                break
    means = np.divide(sums, sizes[..., None], out=centres.astype(np.float64), where=sizes[..., None] > 0)
    errors = (rows**2).sum() - (means * sums).sum(axis=(1, 2))
    return Runs(means + origin, np.maximum(errors, 0.0), sizes)


def nearest(rows: Floats, centres: Floats) -> Ints:
    """The index of the centre closest to each row."""
    distances = np.stack([((rows - centre) ** 2).sum(axis=1) for centre in centres])
    closest: Ints = distances.argmin(axis=0)
    return closest


@kernel
def _step(
    rows: Floats,
    products: NDArray[np.float32],
    moving: Ints,
    centres: NDArray[np.float32],
    labels: Ints,
    sums: Floats,
    sizes: Ints,
) -> Mask:
    """Reassign rows and move the centres of each moving run; say which runs changed."""
    size, width = rows.shape
    k = centres.shape[1]
    changed = np.zeros(len(moving), dtype=np.bool_)
    best = np.empty(size, dtype=np.float32)
    choice = np.empty(size, dtype=np.int32)
    for slot in range(len(moving)):
        run = moving[slot]
        for row in range(size):
            best[row] = np.inf
            choice[row] = 0
        for cluster in range(k):
            half_norm = np.float32(0.0)
            for column in range(width):
                half_norm += centres[run, cluster, column] ** 2
            half_norm *= np.float32(0.5)
            product = products[slot * k + cluster]
            for row in range(size):
                distance = half_norm - product[row]
                closer = distance < best[row]
                choice[row] = cluster if closer else choice[row]
                best[row] = distance if closer else best[row]
        # Only rows that switch cluster touch the sums, so late steps cost almost nothing.
        for row in range(size):
            old, new = labels[run, row], choice[row]
            if old != new:
                changed[slot] = True
                labels[run, row] = new
                sizes[run, new] += 1
                for column in range(width):
                    sums[run, new, column] += rows[row, column]
                if old >= 0:
                    sizes[run, old] -= 1
                    for column in range(width):
                        sums[run, old, column] -= rows[row, column]
        for cluster in range(k):
            if sizes[run, cluster]:
                share = 1.0 / sizes[run, cluster]
                for column in range(width):
                    centres[run, cluster, column] = sums[run, cluster, column] * share
    return changed
