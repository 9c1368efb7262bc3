"""Finds where rays cross triangles: every triangle at once, a row of cells at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from asset_studio.core.appearance.soup import Soup
from asset_studio.core.appearance.views import Views
from asset_studio.core.arrays import AnyArray, Floats, Ints

_TRIANGLES_AT_ONCE = 2**15
_CELLS_AT_ONCE = 2**19


class Crossings(NamedTuple):
    """Places where a ray passes through a triangle."""

    rays: Ints
    triangles: Ints
    depths: Floats
    """Along the ray from the views' centre, as a share of their size."""

    def only(self, which: AnyArray) -> "Crossings":
        at = np.flatnonzero(which) if which.dtype == bool else which
        return Crossings(self.rays[at], self.triangles[at], self.depths[at])


def join(runs: list[Crossings]) -> Crossings:
    none = Crossings(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))
    return Crossings(*(np.concatenate(column) for column in zip(none, *runs, strict=True)))


def front_crossings(soup: Soup, views: Views) -> Iterator[Crossings]:
    """The rays that meet triangles from the front, in runs of bounded size. Ray `n ^ 1` meets the back."""
    points = (soup.points - views.centre[:, None]) / views.pitch
    for axis, basis in enumerate(views.bases):
        placed = basis @ points
        placed[:2] -= views.origins[axis, :, None]
        columns, rows = views.shapes[axis]
        next_column = np.ceil(placed[0]).clip(0, columns).astype(np.int16)
        next_row = np.ceil(placed[1]).clip(0, rows).astype(np.int16)
        for start in range(0, soup.corners.shape[1], _TRIANGLES_AT_ONCE):
            corners = soup.corners[:, start : start + _TRIANGLES_AT_ONCE]
            cells = _extent(next_column, corners) * _extent(next_row, corners)
            crossed = np.flatnonzero(cells)
            for run in _runs(cells[crossed]):
                chosen = crossed[run]
                cell, which, height, facing = _scan(placed, corners.take(chosen, axis=1), columns, rows)
                rays = 2 * (cell + views.starts[axis]) + ~facing
                depths = (np.where(facing, -height, height) * (views.pitch / views.size)).astype(np.float32)
                yield Crossings(rays, chosen[which] + start, depths)


def _extent(steps: Ints, corners: Ints) -> Ints:
    a, b, c = steps.take(corners)
    extent: Ints = (np.maximum(np.maximum(a, b), c) - np.minimum(np.minimum(a, b), c)).astype(np.intp)
    return extent


def _runs(cells: Ints) -> Iterator[slice]:
    ends = np.cumsum(cells)
    total = int(ends[-1]) if len(ends) else 0
    cuts = np.searchsorted(ends, np.arange(_CELLS_AT_ONCE, total, _CELLS_AT_ONCE)).tolist()
    return (slice(start, end) for start, end in pairwise([0, *cuts, len(cells)]) if end > start)


def _spread(firsts: Floats, ends: Floats, limit: int) -> tuple[Ints, Ints]:
    """The whole numbers from each first up to its end and within the limit, and whose each one is."""
    first = np.ceil(firsts).clip(0, limit).astype(np.intp)
    counts = np.maximum(np.ceil(ends).clip(0, limit).astype(np.intp) - first, 0)
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (first + counts - np.cumsum(counts))[owners], owners


def _scan(placed: Floats, corners: Ints, columns: int, rows: int) -> tuple[Ints, Ints, Floats, AnyArray]:
    """Each covered cell, its triangle, the height there, and whether the triangle faces the axis's tip."""
    x, y, z = (each.take(corners) for each in placed)
    (x1, x2), (y1, y2), (z1, z2) = x[1:] - x[0], y[1:] - y[0], z[1:] - z[0]
    area = x1 * y2 - x2 * y1
    row, owner = _spread(y.min(axis=0), np.where(area == 0, 0, y.max(axis=0)), rows)
    xs, ys = x.take(owner, axis=1), y.take(owner, axis=1) - row
    with np.errstate(all="ignore"):
        # The same sum for an edge whichever way it runs, so that neighbours leave no gap.
        a, b, c = (
            np.where((ys[i] > 0) != (ys[j] > 0), (xs[i] * ys[j] - xs[j] * ys[i]) / (ys[j] - ys[i]), np.nan)
            for i, j in ((0, 1), (1, 2), (2, 0))
        )
        column, span = _spread(
            np.fmin(np.fmin(a, b), np.fmin(c, columns)), np.fmax(np.fmax(a, b), np.fmax(c, 0)), columns
        )
        across, up = ((z1 * y2 - z2 * y1) / area)[owner], ((x1 * z2 - x2 * z1) / area)[owner]
        heights = (z[0][owner] - up * ys[0] - across * xs[0])[span] + across[span] * column
    which = owner[span]
    return (row * columns)[span] + column, which, heights, (area > 0)[which]
