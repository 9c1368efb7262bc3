"""Array aliases and helpers shared by every layer."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Pixels = NDArray[np.uint8]
AnyArray = NDArray[Any]

_Array = TypeVar("_Array", bound=AnyArray)


def frozen(array: _Array) -> _Array:
    """Marks an array read-only, so that a template can be shared between instances and threads."""
    array.flags.writeable = False
    return array


def distinct_rows(rows: AnyArray) -> tuple[Ints, Ints]:
    """The first row of each kind, in their order, and the kind of every row. -0 and 0 are one value."""
    count, size = len(rows), rows.shape[1] * rows.itemsize
    words = np.zeros((count, -(-size // 8)), np.uint64)
    np.add(rows, rows.dtype.type(0), out=words.view(rows.dtype)[:, : rows.shape[1]])
    # Sorting hashes is several times as fast as sorting the rows themselves.
    hashes = np.zeros(count, np.uint64)
    for column in words.T:
        hashes ^= column
        for _ in range(2):
            hashes ^= hashes >> np.uint64(32)
            hashes *= np.uint64(0x9E3779B97F4A7C15)
    order = np.argsort(hashes)
    ordered = words.take(order, axis=0)
    is_new = np.ones(count, bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)  # rows that share only a hash stay apart
    firsts = np.minimum.reduceat(order, np.flatnonzero(is_new))
    is_first = np.zeros(count, bool)
    is_first[firsts] = True
    kinds = np.empty(count, np.intp)
    kinds[order] = (np.cumsum(is_first) - 1)[firsts][np.cumsum(is_new) - 1]
    return np.flatnonzero(is_first), kinds


def sum_by(groups: Ints, values: Floats, count: int) -> Floats:
    """(count, columns): the sum of each group's rows."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)
