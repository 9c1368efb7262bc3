"""Translations, quaternions (x, y, z, w), scales and 4x4 matrices, many at a time."""

import numpy as np
from numpy.typing import ArrayLike

from asset_studio.core.arrays import Floats, Ints

IDENTITY = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
"""What a node has, where it states none."""


def unit(vectors: Floats, fallback: ArrayLike = (0, 1, 0)) -> Floats:
    """One with no length, or no finite one, becomes `fallback`."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors, dtype=np.float64))[..., None]
    usable = np.isfinite(lengths) & (lengths > 1e-30)
    return np.where(usable, vectors / np.where(usable, lengths, 1), fallback)


def normalized(quaternions: Floats) -> Floats:
    """One of zero length becomes the identity."""
    return unit(quaternions, IDENTITY["rotation"])


def compose(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike) -> Floats:
    """(..., 4, 4), to multiply column vectors: scale, then rotate, then translate."""
    x, y, z, w = np.moveaxis(np.asarray(rotation, np.float64), -1, 0)
    matrices = np.zeros((*x.shape, 4, 4))
    matrices[..., 0, 0] = 1 - 2 * (y * y + z * z)
    matrices[..., 0, 1] = 2 * (x * y - z * w)
    matrices[..., 0, 2] = 2 * (x * z + y * w)
    matrices[..., 1, 0] = 2 * (x * y + z * w)
    matrices[..., 1, 1] = 1 - 2 * (x * x + z * z)
    matrices[..., 1, 2] = 2 * (y * z - x * w)
    matrices[..., 2, 0] = 2 * (x * z - y * w)
    matrices[..., 2, 1] = 2 * (y * z + x * w)
    matrices[..., 2, 2] = 1 - 2 * (x * x + y * y)
    matrices[..., :3, :3] *= np.asarray(scale, np.float64)[..., None, :]
    matrices[..., :3, 3] = translation
    matrices[..., 3, 3] = 1
    return matrices


def decompose(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """The inverse of `compose`. A mirror goes into the x scale; shear is lost."""
    basis = np.asarray(matrices, np.float64)[..., :3, :3]
    scale = np.linalg.norm(basis, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(basis) < 0, -1, 1)
    m = np.moveaxis(basis / np.where(scale == 0, 1, scale)[..., None, :], (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components; the largest gives the most exact.
    rows = np.array(
        [
            [1 + m[0, 0] - m[1, 1] - m[2, 2], m[0, 1] + m[1, 0], m[0, 2] + m[2, 0], m[2, 1] - m[1, 2]],
            [m[0, 1] + m[1, 0], 1 - m[0, 0] + m[1, 1] - m[2, 2], m[1, 2] + m[2, 1], m[0, 2] - m[2, 0]],
            [m[0, 2] + m[2, 0], m[1, 2] + m[2, 1], 1 - m[0, 0] - m[1, 1] + m[2, 2], m[1, 0] - m[0, 1]],
            [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + m[0, 0] + m[1, 1] + m[2, 2]],
        ]
    )
    rows = np.moveaxis(rows, (0, 1), (-2, -1))
    largest = np.diagonal(rows, axis1=-2, axis2=-1).argmax(axis=-1)
    rotation = np.take_along_axis(rows, largest[..., None, None], axis=-2)[..., 0, :]
    return np.array(matrices[..., :3, 3], np.float64), normalized(rotation), scale


def slerp(start: Floats, end: Floats, amount: ArrayLike) -> Floats:
    """By the short arc. `amount` has one value for each pair."""
    share = np.asarray(amount, np.float64)[..., None]
    cosine = (start * end).sum(axis=-1, keepdims=True, dtype=np.float64)
    angle = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    # sinc keeps this exact as the angle goes to 0.
    blend = start * ((1 - share) * np.sinc((1 - share) * angle))
    blend += end * (np.where(cosine < 0, -share, share) * np.sinc(share * angle))
    return normalized(blend)


def to_world(local: Floats, parents: Ints) -> Floats:
    """Each node's matrix times all of its ancestors'. Every round doubles the levels covered."""
    world = local.copy()
    above = parents.copy()
    while len(pending := np.flatnonzero(above >= 0)):
        ancestors = above[pending]
        world[pending] = world[ancestors] @ world[pending]
        above[pending] = above[ancestors]
    return world


def moved_boxes(matrices: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """(n, 3) twice: the centre and the half sides of the upright box around one box under each matrix."""
    rows, low, high = matrices.reshape(-1, 4), low.astype(np.float64), high.astype(np.float64)
    centres, reaches = rows @ np.append((low + high) / 2, 1), np.abs(rows) @ np.append((high - low) / 2, 0)
    return centres.reshape(-1, 4)[:, :3], reaches.reshape(-1, 4)[:, :3]


def stored_matrix(numbers: ArrayLike) -> Floats:
    """A node's `matrix`, to multiply column vectors. Its bottom row counts for nothing, as in three.js."""
    matrix = np.array(numbers, float).reshape(4, 4).T
    matrix[3] = 0, 0, 0, 1
    return matrix
