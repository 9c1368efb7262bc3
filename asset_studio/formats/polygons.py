"""Polygons to triangles. `corners` holds the positions of each polygon in turn, `sizes` their counts."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints

_MOST_CORNERS_TO_CLIP = 2000


def polygon_normals(corners: Floats, sizes: Ints) -> Floats:
    """As long as twice each polygon's area, so that a sum of them weighs by area."""
    starts = np.cumsum(sizes) - sizes
    local = corners - np.repeat(corners[starts], sizes, axis=0)
    normals: Floats = np.add.reduceat(np.cross(local, local[_following(sizes)]), starts)
    return normals


def triangulate(corners: Floats, sizes: Ints) -> Ints:
    """(triangles, 3) indices into `corners`."""
    starts = np.cumsum(sizes) - sizes
    normals = polygon_normals(corners, sizes)
    edges = corners[_following(sizes)] - corners
    bends = np.einsum(
        "ij,ij->i", np.cross(edges, edges[_following(sizes)]), np.repeat(normals, sizes, axis=0)
    )
    concave = (np.minimum.reduceat(bends, starts) < 0) & (sizes > 3) & (sizes <= _MOST_CORNERS_TO_CLIP)
    counts = sizes[~concave] - 2
    hubs = np.repeat(starts[~concave], counts)
    steps = np.arange(len(hubs)) - np.repeat(np.cumsum(counts) - counts, counts)
    fans = np.stack((hubs, hubs + steps + 1, hubs + steps + 2), axis=1)
    clipped = (
        start + _clip_ears(corners[start : start + size], normal)
        for start, size, normal in zip(starts[concave], sizes[concave], normals[concave], strict=True)
    )
    return np.vstack((fans, *clipped))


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
