"""Array helpers for groups of vertices and triangles."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints


def runs(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths, end to end: each item's run, and its place in that."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def follow_to_roots(parents: Ints) -> Ints:
    """Where each chain of indices ends. A root points at itself."""
    while not np.array_equal(parents, above := parents[parents]):
        parents = above
    return parents


def connected(count: int, edges: Ints) -> Ints:
    """For each of `count` points, the lowest point that (n, 2) `edges` join it to."""
    labels: Ints = np.arange(count)
    while len(edges := labels[edges][labels[edges[:, 0]] != labels[edges[:, 1]]]):
        np.minimum.at(labels, edges.max(axis=1), edges.min(axis=1))
        labels = follow_to_roots(labels)
    return labels


def patches_of(count: int, triangles: Ints) -> Ints:
    """For each of `count` points, the lowest point that triangles join it to."""
    return connected(count, np.vstack([triangles[:, :2], triangles[:, 1:]]))


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    """Each as long as twice its triangle's area."""
    corners = positions.astype(float)[triangles]
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
