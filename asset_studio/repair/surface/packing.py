"""Places rectangles side by side."""

import numpy as np

from asset_studio.core.arrays import Ints

_SHAPES = (0.5, 0.7, 0.85, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2.05)  # widths, in sides of a square of their area


def shelved(sizes: Ints, longest: int = 2**62) -> tuple[Ints, tuple[int, int]]:
    """Each one's left and top, and the size of the whole: the least that is found within `longest` a side."""
    order = np.lexsort((-sizes[:, 0], -sizes[:, 1]))
    ordered, widest = sizes[order], int(sizes[:, 0].max())
    side = np.sqrt(sizes.astype(float).prod(axis=1).sum())
    widths = {max(min(int(side * shape), longest), widest) for shape in _SHAPES}

    def bulk(trial: tuple[Ints, tuple[int, int]]) -> tuple[int, float]:
        width, height = trial[1]
        return max(width, height, longest), width * height + 0.05 * max(width, height) ** 2

    places, size = min((_in_rows(ordered, width) for width in sorted(widths)), key=bulk)
    return places[np.argsort(order)], size


def _in_rows(sizes: Ints, width: int) -> tuple[Ints, tuple[int, int]]:
    """Tallest first. Where a row's rectangles drop to half its height, more rows go into the room below."""
    places = np.zeros_like(sizes)
    ends = np.r_[0, np.cumsum(sizes[:, 0])]
    falling = -sizes[:, 1]
    rooms = [(0, 0, 2**62)]  # left, top and bottom; each runs to the right edge
    start = 0
    while start < len(sizes):
        left, top, bottom = rooms.pop()
        height = int(sizes[start, 1])
        fitting = int(np.searchsorted(ends, ends[start] + width - left, "right")) - 1
        if fitting == start or top + height > bottom:
            continue
        end = min(fitting, int(np.searchsorted(falling, -height / 2)))
        places[start:end, 0], places[start:end, 1] = left + ends[start:end] - ends[start], top
        rooms += [(left, top + height, bottom), (left + int(ends[end] - ends[start]), top, top + height)]
        start = end
    right, lowest = (places + sizes).max(axis=0).tolist()
    return places, (right, lowest)
