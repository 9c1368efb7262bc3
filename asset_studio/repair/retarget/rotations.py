"""Directions (..., 3) and rotation matrices (..., 3, 3), many at a time."""

from itertools import permutations, product

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import compose, normalized

LEFT, UP, FORWARD = np.eye(3)
"""A body's axes, which are glTF's."""
AXES = np.vstack([np.eye(3), -np.eye(3)])
_SQUARE = np.array(
    [
        np.eye(3)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)


def _products() -> Floats:
    """(16, 9): a rotation's entries are sums of the products of its quaternion's parts, two at a time."""
    axes = np.eye(4)
    pairs = axes[:, None] + axes
    scaled = compose(0, normalized(pairs), np.ones(3))[..., :3, :3] * (pairs**2).sum(axis=-1)[..., None, None]
    own = scaled[range(4), range(4)] / 4
    return np.reshape((scaled - own - own[:, None]) / 2, (16, 9))


_PRODUCTS = _products()


def from_quaternions(quaternions: Floats) -> Floats:
    """One of no length gives no turn."""
    parts = np.ascontiguousarray(quaternions.reshape(-1, 4).T)
    products = (parts[:, None] * parts).reshape(16, -1)
    sizes = products[::5].sum(axis=0)
    products[-1, sizes < 1e-24] = sizes[sizes < 1e-24] = 1
    return np.reshape((products / sizes).T @ _PRODUCTS, (*quaternions.shape[:-1], 3, 3))


def to_quaternions(rotations: Floats) -> Floats:
    # Each row is the quaternion times one of its own parts; the largest gives the most exact.
    rows = rotations.reshape(-1, 9) @ _PRODUCTS.T
    rows[:, ::5] += 1
    best = rows.reshape(-1, 4).take(4 * np.arange(len(rows)) + rows[:, ::5].argmax(axis=1), axis=0)
    return unit(best).reshape(*rotations.shape[:-2], 4)


def inverse(rotations: Floats) -> Floats:
    return rotations.swapaxes(-1, -2)


def followed_by(rotations: Floats, fixed: Floats) -> Floats:
    """(n, times, 3, 3) times (n, 3, 3), as one product for each of the n and not one for each time."""
    return np.reshape(rotations.reshape(len(fixed), -1, 3) @ fixed, rotations.shape)


def turned(rotations: Floats, vectors: Floats) -> Floats:
    result: Floats = np.einsum("...ij,...j->...i", rotations, vectors)
    return result


def length(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return result


def unit(vectors: Floats) -> Floats:
    """One of no length stays so."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def cross(first: Floats, second: Floats) -> Floats:
    """As NumPy's, which takes five times as long on a few vectors."""
    ahead, behind = [1, 2, 0], [2, 0, 1]
    return first[..., ahead] * second[..., behind] - first[..., behind] * second[..., ahead]


def across(vectors: Floats, axis: Floats) -> Floats:
    """What is left of them at right angles to a unit axis."""
    result: Floats = vectors - (vectors * axis).sum(axis=-1, keepdims=True) * axis
    return result


def degrees_between(first: Floats, second: Floats) -> Floats:
    result: Floats = np.degrees(np.arccos(np.clip((unit(first) * unit(second)).sum(axis=-1), -1, 1)))
    return result


def degrees_turned(rotations: Floats) -> Floats:
    """A mirror counts as half a turn."""
    cosine = np.clip((np.trace(rotations, axis1=-2, axis2=-1) - 1) / 2, -1, 1)
    return np.where(np.linalg.det(rotations) < 0, 180.0, np.degrees(np.arccos(cosine)))


def swing(start: Floats, end: Floats) -> Floats:
    """The least turn that takes one direction to another. It is none if either has no length."""
    start, end = unit(start), unit(end)
    real = 1 + (start * end).sum(axis=-1, keepdims=True)
    axis = cross(start, end)
    if (opposite := real < 1e-9).any():
        axis = np.where(opposite, cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)]), axis)
    return from_quaternions(np.concatenate([axis, real], axis=-1))


def frame(up: Floats, left: Floats) -> Floats:
    """The rotation that takes UP to `up`, and LEFT as near to `left` as it can."""
    up = unit(up)
    left = across(unit(left), up)
    left = unit(left if length(left) > 1e-6 else across(np.eye(3)[np.abs(up).argmin()], up))
    return np.column_stack([left, up, cross(left, up)])


def twist(axis: Floats, start: Floats, end: Floats) -> Floats:
    """The turn about an axis that takes one direction as near to another as it can."""
    return frame(axis, end) @ frame(axis, start).T


def nearest_rotation(matrix: Floats, handedness: float = 1.0) -> Floats:
    left, _, right = np.linalg.svd(matrix)
    left[:, 2] *= np.sign(np.linalg.det(left @ right) * handedness)
    result: Floats = left @ right
    return result


def squared(rotation: Floats, within: float) -> Floats:
    """The nearest rotation that takes axes to axes, if that is within so many degrees; else as it is."""
    gaps = degrees_turned(_SQUARE @ rotation.T)
    return _SQUARE[gaps.argmin()] if gaps.min() <= within else rotation


def is_square(values: Floats) -> bool:
    """Whether a direction is an axis, or a rotation takes axes to axes."""
    return bool(np.abs(values - np.round(values)).max() < 0.02)


def nearest_axis(direction: Floats, within: float) -> Floats:
    """The nearest axis, either way, if that is within so many degrees; else the direction itself."""
    gaps = degrees_between(AXES, direction)
    return AXES[gaps.argmin()] if gaps.min() <= within else unit(direction)
