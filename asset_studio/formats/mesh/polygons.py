"""Polygons to triangles. `corners` holds the positions of each polygon in turn, `sizes` their counts."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints

MOST_CORNERS_TO_CLIP = 2000


def polygon_normals(corners: Floats, sizes: Ints) -> Floats:
    """As long as twice each polygon's area, so that a sum of them weighs by area."""
    if (sizes == 3).all():
        return np.cross(corners[1::3] - corners[::3], corners[2::3] - corners[::3])
    starts = np.cumsum(sizes) - sizes
    local = corners - np.repeat(corners[starts], sizes, axis=0)
    normals: Floats = np.add.reduceat(np.cross(local, local[_following(sizes)]), starts)
    return normals


def triangulate(corners: Floats, sizes: Ints) -> tuple[Ints, int]:
    """(triangles, 3) indices into `corners`, and how many concave polygons were too large to cut well."""
    if (sizes == 3).all():
        return np.arange(len(corners)).reshape(-1, 3), 0
    starts, following = np.cumsum(sizes) - sizes, _following(sizes)
    normals = polygon_normals(corners, sizes)
    edges = corners[following] - corners
    bends = np.einsum("ij,ij->i", np.cross(edges, edges[following]), np.repeat(normals, sizes, axis=0))
    concave = np.minimum.reduceat(bends, starts) < 0
    # A concave quad is a fan about its inner corner, which follows the edge that bends back.
    turns = np.zeros_like(sizes)
    quads = concave & (sizes == 4)
    turns[quads] = bends[starts[quads, None] + np.arange(4)].argmin(axis=1) + 1
    clip = concave & (sizes > 4) & (sizes <= MOST_CORNERS_TO_CLIP)
    owners = np.repeat(np.flatnonzero(~clip), sizes[~clip] - 2)[:, None]
    steps = places_in_runs(sizes[~clip] - 2)[:, None] * (0, 1, 1) + (0, 1, 2)
    fans = starts[owners] + (steps + turns[owners]) % sizes[owners]
    clipped = (
        start + _clip_ears(corners[start : start + size], normal)
        for start, size, normal in zip(starts[clip], sizes[clip], normals[clip], strict=True)
    )
    return np.vstack((fans, *clipped)), int((concave & (sizes > MOST_CORNERS_TO_CLIP)).sum())


def places_in_runs(sizes: Ints) -> Ints:
    """0, 1, 2, 0, 1 for runs of 3 and 2."""
    places: Ints = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def _following(sizes: Ints) -> Ints:
    ends = np.cumsum(sizes)
    following = np.arange(1, ends[-1] + 1)
    following[ends - 1] = ends - sizes
    return following


def _clip_ears(corners: Floats, normal: Floats) -> Ints:
    axis = int(np.argmax(np.abs(normal)))
    # As complex numbers in the polygon's own plane, running counter-clockwise.
    points = corners[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * corners[:, (axis + 2) % 3]
    ring, triangles, misses = list(range(len(points))), [], 0
    while len(ring) > 3:
        a, b, c = points[ring[:3]]
        others = points[ring[3:]]
        inside = (others != a) & (others != b) & (others != c)
        for start, end in ((a, b), (b, c), (c, a)):
            inside &= ((end - start).conjugate() * (others - start)).imag >= 0
        is_ear = ((b - a).conjugate() * (c - b)).imag > 0 and not inside.any()
        # A polygon that crosses itself may have no ear at all.
        if is_ear or misses > len(points):
            triangles.append(ring[:3])
            del ring[1]
            misses *= not is_ear
        else:
            ring.append(ring.pop(0))
            misses += 1
    return np.array([*triangles, ring])
