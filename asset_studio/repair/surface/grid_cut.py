"""Cuts triangles along the lines of a grid."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.repair.geometry.grouping import runs

_GRAZE = 1e-6  # of a cell: a corner this near a line is on it


def cut_on_grid(points: Floats, bounded: Ints, most: int) -> tuple[Ints, Floats] | None:
    """Cuts (n, 3, 2) triangles at every whole number, or only at 0 and 1 along an axis that is `bounded`.

    Returns each piece's triangle and its corners' barycentric weights, or None for over `most` polygons.
    """
    rows: Ints = np.arange(len(points))
    # A polygon's last corner is repeated to fill its row. Each corner is its place, then its weights.
    polygons: Floats = np.dstack([points, np.broadcast_to(np.eye(3), (len(points), 3, 3))])
    for axis in (0, 1):
        along = polygons[..., axis]
        first = np.floor(along.min(axis=1) + _GRAZE)
        last = np.maximum(np.ceil(along.max(axis=1) - _GRAZE) - 1, first)
        if bounded[axis]:
            first, last = first.clip(-1, 1), last.clip(-1, 1)
        if (last - first + 1).sum() > most:
            return None
        owners, steps = runs((last - first + 1).astype(np.intp))
        rows, polygons, cell = rows[owners], polygons[owners], first[owners] + steps
        low = np.where(steps > 0, cell, -np.inf)
        high = np.where(cell < last[owners], cell + 1, np.inf)
        polygons = _keep_inside(polygons, polygons[..., axis] - low[:, None])
        polygons = _keep_inside(polygons, high[:, None] - polygons[..., axis])
    weights = polygons[..., 2:]
    fans = np.stack(np.broadcast_arrays(weights[:, :1], weights[:, 1:-1], weights[:, 2:]), axis=2)
    kept = np.linalg.det(fans) > 1e-13
    return rows[np.nonzero(kept)[0]], fans[kept]


def _keep_inside(polygons: Floats, depths: Floats) -> Floats:
    """The part of each convex polygon where the depth is not negative. It has room for one more corner."""
    depths = np.where(abs(depths) < _GRAZE, 0, depths).clip(max=1e30)
    following, next_depths = np.roll(polygons, -1, axis=1), np.roll(depths, -1, axis=1)
    crosses = np.sign(depths) * np.sign(next_depths) < 0
    share = np.where(crosses, depths / np.where(crosses, depths - next_depths, 1), 0)[..., None]
    count, width, columns = polygons.shape
    offered = np.stack([polygons, polygons + share * (following - polygons)], axis=2)
    taken = np.stack([depths >= 0, crosses], axis=2).reshape(count, -1)
    order = np.argsort(~taken, axis=1, kind="stable")
    places = np.minimum(np.arange(width + 1), taken.sum(axis=1, keepdims=True).clip(1) - 1)
    chosen = np.take_along_axis(order, places, axis=1)
    return np.take_along_axis(offered.reshape(count, -1, columns), chosen[..., None], axis=1)
