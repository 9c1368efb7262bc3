"""Cubemaps by OpenGL's rule: a face's first row is its top, and nothing is flipped."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.errors import AssetError
from asset_studio.core.images import Image

FACES = ("px", "nx", "py", "ny", "pz", "nz")

SEAM_LIMIT = 0.075
"""The mean difference across an edge, from 0 to 1, above which a seam shows."""

_SEAM_SAMPLES = 64

# For each face: the direction of its centre, of its right, and of its bottom.
_AXES = {
    "px": ((1, 0, 0), (0, 0, -1), (0, -1, 0)),
    "nx": ((-1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "py": ((0, 1, 0), (1, 0, 0), (0, 0, 1)),
    "ny": ((0, -1, 0), (1, 0, 0), (0, 0, -1)),
    "pz": ((0, 0, 1), (1, 0, 0), (0, -1, 0)),
    "nz": ((0, 0, -1), (-1, 0, 0), (0, -1, 0)),
}


@dataclass(frozen=True, slots=True, eq=False)
class Sky:
    """The six faces of a sky, as far as they load."""

    faces: Mapping[str, Image]
    """Those that decode. They may differ in size."""
    errors: Mapping[str, AssetError] = field(default_factory=dict)


def face_paths(folder: str) -> tuple[str, ...]:
    """The six files of the sky in `folder`, in the order of `FACES`. With "", their bare names."""
    return tuple(posixpath.join(folder, f"{face}.png") for face in FACES)


def face_directions(face: str, size: int) -> Floats:
    """(size, size, 3): the unit direction through each texel's centre."""
    centre, right, down = np.array(_AXES[face], np.float32)
    steps = (np.arange(size, dtype=np.float32) + 0.5) * (2 / size) - 1
    directions: Floats = centre + steps[None, :, None] * right + steps[:, None, None] * down
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)
    return directions


def seam_errors(faces: Mapping[str, Pixels]) -> dict[tuple[str, str], float]:
    """For each edge of the cube whose two faces are given, their mean difference along it, from 0 to 1."""
    return {
        (first, second): float(np.abs(_edge(faces, first, second) - _edge(faces, second, first)).mean() / 255)
        for first, second in _neighbours()
        if first in faces and second in faces
    }


@cache
def _neighbours() -> list[tuple[str, str]]:
    return [(a, b) for at, a in enumerate(FACES) for b in FACES[at + 1 :] if a[1] != b[1]]


def _edge(faces: Mapping[str, Pixels], face: str, towards: str) -> Floats:
    """The border of `face` that touches `towards`, running the positive way along the third axis."""
    _, right, down = np.array(_AXES[face])
    neighbour = np.array(_AXES[towards][0])
    pixels = faces[face][..., :3]
    if side := int(neighbour @ right):
        border, along = pixels[:, -1 if side > 0 else 0], down
    else:
        border, along = pixels[-1 if neighbour @ down > 0 else 0], right
    # Means over short runs, so that stars and grain are not taken for a seam.
    runs = np.repeat(border[:: int(along.sum())], _SEAM_SAMPLES, axis=0)
    means: Floats = runs.reshape(_SEAM_SAMPLES, -1, 3).mean(axis=1)
    return means
