"""Lifts what was drawn over another surface, since two opaque ones in one place would flicker."""

from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from asset_studio.core.appearance.opacity import spread_points
from asset_studio.core.arrays import Floats, Ints, distinct_rows, sum_by
from asset_studio.core.gltf.transforms import unit
from asset_studio.repair.geometry.grouping import face_normals, patches_of
from asset_studio.repair.gltf.part import DraftPart

HAIR = 0.0005
"""The share of a model's size that a decal is lifted by."""
_MOST_LAYERS = 4
_MOST_PROBES = 20_000
_PROBES_AT_ONCE = 1000
_PARALLEL = 0.98
_LYING_SHARE = 0.25  # of a patch's triangles

Drawn = tuple[DraftPart, Floats]
"""A part, and its vertices in the world."""


def lifts(under: Sequence[Drawn], over: Sequence[Drawn], size: float) -> Mapping[DraftPart, Floats]:
    """What to add to the vertices of those of `over` that lie on `under`, or on an earlier one of `over`."""
    corners = np.concatenate([world[part.triangles] for part, world in (*under, *over)])
    start = sum(len(part.triangles) for part, _ in under)
    probes = np.arange(start, len(corners))
    if len(probes) > _MOST_PROBES:
        probes = np.random.default_rng(0).choice(probes, _MOST_PROBES, replace=False)
    layers = np.full(len(corners), np.nan)
    layers[probes] = _layers_below(np.nan_to_num(corners), probes, HAIR * size / 2)
    found = {}
    for part, world in over:
        own, start = layers[start : start + len(part.triangles)], start + len(part.triangles)
        if np.nansum(own) and part not in found and (offsets := _offsets(part, world, own)).any():
            found[part] = offsets * HAIR * size
    return found


def _layers_below(corners: Floats, probes: Ints, reach: float) -> Ints:
    """How many earlier triangles face the same way as each probe, within `reach` of a point on it."""
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), (0, 0, 0))
    points = spread_points(1)[0] @ corners
    layers = np.zeros(len(corners), np.intp)
    axes = np.abs(normals[probes]).argmax(axis=1)
    for axis in np.unique(axes):
        flat = np.delete(np.arange(3), axis)
        facing = np.flatnonzero(np.abs(normals[:, axis]) > 0.4)
        outlines = corners[facing][..., flat]
        tree = shapely.STRtree(shapely.box(*outlines.min(axis=1).T, *outlines.max(axis=1).T))
        ours = probes[axes == axis]
        for some in np.array_split(ours, len(ours) // _PROBES_AT_ONCE + 1):
            at, near = tree.query(shapely.points(points[some][:, flat]))
            top, below = some[at], facing[near]
            gaps = np.einsum("nc,nc->n", points[top] - corners[below, 0], normals[below])
            close = (below < top) & (np.abs(gaps) < reach)
            top, below = top[close], below[close]
            rays = corners[below] - points[top, None]
            sides = np.einsum("nkc,nc->nk", np.cross(rays, np.roll(rays, -1, axis=1)), normals[below])
            alike = np.einsum("nc,nc->n", normals[top], normals[below]) > _PARALLEL
            np.add.at(layers, top[alike & (sides >= 0).all(axis=1)], 1)
    return layers[probes]


def _offsets(part: DraftPart, world: Floats, layers: Floats) -> Floats:
    """In the part's own units, for a lift of 1 a layer. A patch of joined triangles rises as one."""
    triangles = part.triangles
    patches = patches_of(part.count, triangles)
    probed, lying, total = sum_by(
        patches[triangles[:, 0]], np.c_[np.isfinite(layers), layers > 0, np.nan_to_num(layers)], part.count
    ).T
    heights = np.where(lying >= _LYING_SHARE * probed, np.rint(total / lying.clip(1)), 0)[patches]
    # Vertices in one place go the same way, or a seam would open.
    places = distinct_rows(np.c_[part.positions, heights])[1]
    normals = face_normals(part.positions, triangles)
    ways = sum_by(places[triangles].ravel(), unit(normals, (0, 0, 0)).repeat(3, axis=0), part.count)
    own, seen = (np.linalg.norm(each, axis=1).sum() for each in (normals, face_normals(world, triangles)))
    offsets: Floats = unit(ways, (0, 0, 0))[places] * heights.clip(max=_MOST_LAYERS)[:, None]
    return offsets * float(np.sqrt(own / seen))
