"""Traces where a grid of values reaches a level, as polygons of few corners."""

import math

import contourpy
import numpy as np
import shapely

from asset_studio.core.arrays import AnyArray, Floats, Ints, sum_by

_POLYGON = shapely.GeometryType.POLYGON


def traced(grid: Floats, places: list[Floats], level: float, tolerance: float, refit: bool) -> AnyArray:
    """`places` are those of the grid's columns and of its rows."""
    tracer = contourpy.contour_generator(places[0], places[1], grid, fill_type="ChunkCombinedOffsetOffset")
    # Off the level itself, so that no outline runs through a grid point and touches another there.
    (points,), (rings,), (shapes,) = tracer.filled(level - 1e-4, math.inf)  # type: ignore[misc]
    if points is None:
        return np.empty(0, object)
    # Each point's number rides along as its height.
    exact = shapely.from_ragged_array(_POLYGON, np.c_[points, np.arange(len(points))], (rings, shapes))
    _, kept, offsets = shapely.to_ragged_array(shapely.simplify(exact, tolerance), include_z=True)
    corners = np.ascontiguousarray(kept[:, :2])
    if refit:
        corners = corners + _unbiasing(
            points, np.asarray(rings), kept[:, 2].astype(np.intp), offsets[0], tolerance
        )
    simple = shapely.multipolygons(shapely.from_ragged_array(_POLYGON, corners, offsets))
    polygons: AnyArray = shapely.get_parts(
        shapely.make_valid(simple, method="structure", keep_collapsed=False)
    )
    return polygons.compress(shapely.area(polygons) > 0)


def _unbiasing(points: Floats, rings: Ints, kept: Ints, kept_rings: Ints, tolerance: float) -> Floats:
    """A chord cuts inside its curve, which would shrink every leaf. These moves put it through the middle."""
    same = np.arange(len(kept))
    same[kept_rings[1:] - 1] = kept_rings[:-1]  # a ring ends on its first corner
    edges = np.flatnonzero(same[:-1] == np.arange(len(kept) - 1))
    start, end = kept[edges], kept[edges + 1]
    ring = np.searchsorted(rings, start, side="right") - 1
    swept = np.r_[0, np.cumsum(_cross(points[:-1], points[1:]))]
    whole = np.where(end <= start, swept[rings[ring + 1] - 1] - swept[rings[ring]], 0)
    missed = (swept[end] - swept[start] + whole - _cross(points[start], points[end])) / 2
    chords = points[end] - points[start]
    lengths = np.linalg.norm(chords, axis=1).clip(1e-9)
    normals = chords[:, ::-1] * (1, -1) / lengths[:, None]
    shifts = (missed / lengths).clip(-tolerance, tolerance)
    # Each corner goes where its two shifted chords meet, by least squares, since they may be in line.
    terms = np.c_[(normals[:, :, None] * normals[:, None]).reshape(-1, 4), normals * shifts[:, None]]
    sums = sum_by(same[np.r_[edges, edges + 1]], np.tile(terms, (2, 1)), len(kept))
    moves: Floats = np.linalg.solve(sums[:, :4].reshape(-1, 2, 2) + 0.1 * np.eye(2), sums[:, 4:, None])
    return moves[same, :, 0]


def _cross(one: Floats, other: Floats) -> Floats:
    crossed: Floats = one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]
    return crossed
