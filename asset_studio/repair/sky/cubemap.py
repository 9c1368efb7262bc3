"""Resampling into the six faces of a sky."""

import math
from collections.abc import Mapping

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.color import linear_to_srgb, srgb_to_linear
from asset_studio.core.resizing import resized
from asset_studio.core.sky import FACES, face_directions

Faces = dict[str, Pixels]

_ROWS_AT_ONCE = 128


def from_panorama(panorama: Pixels, size: int, heading: float) -> Faces:
    """The middle of the picture lies ahead, along -Z, and nothing looks mirrored from inside.

    `heading` turns the view: at 90, what was a quarter of the picture to the right lies ahead.
    """
    if panorama.shape[1] > size * 6:
        panorama = resized(panorama, size * 4, size * 2)
    height, width = panorama.shape[:2]
    # One more column on each side, so that the picture's two ends blend into each other.
    wrapped = np.concatenate((panorama[:, -1:], panorama, panorama[:, :1]), axis=1)
    offset = heading / 360 % 1

    def sample(directions: Floats) -> Pixels:
        x, y, z = np.moveaxis(directions, -1, 0)
        across = (np.arctan2(x, -z) / math.tau + 0.5 + offset) % 1
        down = np.arccos(np.clip(y, -1, 1)) / math.pi
        return _bilinear(wrapped, across * width + 0.5, down * height - 0.5)

    return {
        face: np.concatenate([sample(block) for block in _row_blocks(face_directions(face, size))])
        for face in FACES
    }


def turn(faces: Mapping[str, Pixels], heading: float) -> Faces:
    """The same sky, with `heading` as in `from_panorama`. The faces are square and of one size."""
    if heading % 360 == 0:
        return dict(faces)
    size = len(faces["px"])
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    rotation = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]], np.float32)
    return {
        face: np.concatenate(
            [_sample_cube(faces, block @ rotation) for block in _row_blocks(face_directions(face, size))]
        )
        for face in FACES
    }


def expose(pixels: Pixels, stops: float) -> Pixels:
    if not stops:
        return pixels
    curve = linear_to_srgb(srgb_to_linear(np.arange(256) / 255) * 2.0**stops)
    exposed: Pixels = np.rint(curve * 255).astype(np.uint8)[pixels]
    return exposed


def _row_blocks(directions: Floats) -> list[Floats]:
    return [directions[top : top + _ROWS_AT_ONCE] for top in range(0, len(directions), _ROWS_AT_ONCE)]


def _sample_cube(faces: Mapping[str, Pixels], directions: Floats) -> Pixels:
    sampled = np.empty(directions.shape, np.uint8)
    axes = np.array([_axes(face) for face in FACES])
    nearest = np.argmax(directions @ axes[:, 0].T, axis=-1)
    for index in np.unique(nearest):
        chosen, pixels = nearest == index, faces[FACES[index]]
        depth, right, down = axes[index] @ directions[chosen].T
        half = len(pixels) / 2
        sampled[chosen] = _bilinear(pixels, (right / depth + 1) * half - 0.5, (down / depth + 1) * half - 0.5)
    return sampled


def _axes(face: str) -> Floats:
    """The directions of a face's centre, of its right and of its bottom."""
    corners = face_directions(face, 2)
    axes = np.array([corners.sum(axis=(0, 1)), corners[0, 1] - corners[0, 0], corners[1, 0] - corners[0, 0]])
    units: Floats = np.rint(axes / np.linalg.norm(axes, axis=1, keepdims=True))
    return units


def _bilinear(pixels: Pixels, x: Floats, y: Floats) -> Pixels:
    """`x` and `y` count from the centre of the first texel, and stop at the edges."""
    height, width = pixels.shape[:2]
    x, y = np.clip(x, 0, width - 1), np.clip(y, 0, height - 1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    across, down = (x - np.floor(x))[..., None], (y - np.floor(y))[..., None]
    texels = pixels.reshape(-1, 3)
    right = np.minimum(left + 1, width - 1)

    def along(row: Ints) -> Floats:
        first, second = (texels.take(row * width + each, axis=0).astype(np.float32) for each in (left, right))
        mixed: Floats = first + (second - first) * across
        return mixed

    upper, lower = along(top), along(np.minimum(top + 1, height - 1))
    blended: Pixels = (upper + (lower - upper) * down + 0.5).astype(np.uint8)
    return blended
