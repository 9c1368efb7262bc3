"""A sky as a backdrop and as light. CPU work, for any thread."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.caching import cached_property
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.resizing import PixelContent, resized
from asset_studio.core.sky import FACES, Sky, face_directions

MAX_FACE = 2048

_LIGHT_SIZES = (256, 128, 64, 32, 16, 8, 4)
_SOURCE_SIZE = 16  # what the rough levels and the irradiance are summed over
_SHARP_LEVELS = 3  # their lobes are about one texel wide, so halving is filter enough
_TEXELS_AT_ONCE = 32  # their lobes then stay in the processor's cache


@dataclass(frozen=True, slots=True, eq=False)
class SkyLight:
    """A sky, prefiltered to light surfaces with."""

    levels: tuple[Floats, ...]
    """Each (6, size, size, 4), linear: what a mirror sees, then rougher and rougher surfaces."""
    irradiance: Floats
    """(9, 3): the light on a matte surface, over pi, as factors of `irradiance_terms` of its normal."""


@dataclass(frozen=True, eq=False)
class PreparedSky:
    """A sky with all that drawing it needs, short of OpenGL."""

    faces: tuple[Pixels, ...]
    """In the order of `FACES`, square and of one size."""

    @cached_property
    def light(self) -> SkyLight:
        return _prefilter(self.faces)


def prepare_sky(sky: Sky, max_face: int = MAX_FACE) -> PreparedSky:
    """Prefilters its light too, so that the first frame does not."""
    prepared = prepare_backdrop(sky, max_face)
    _ = prepared.light
    return prepared


def prepare_backdrop(sky: Sky, max_face: int = MAX_FACE) -> PreparedSky:
    """An odd-sized face is stretched, and a missing one hatched."""
    size = min(max((max(face.width, face.height) for face in sky.faces.values()), default=256), max_face)
    faces = (_square(sky.faces[name].pixels, size) if name in sky.faces else _hatch(size) for name in FACES)
    return PreparedSky(tuple(faces))


def irradiance_terms(normals: Floats) -> Floats:
    """(n, 3) to (n, 9): the spherical harmonics up to the second band, unscaled."""
    x, y, z = normals.T
    return np.stack([np.ones_like(x), x, y, z, x * y, y * z, x * z, 3 * z * z - 1, x * x - y * y], axis=1)


def _square(face: Pixels, size: int) -> Pixels:
    return resized(face, size, size, PixelContent.OPAQUE_COLOR)


def _hatch(size: int) -> Pixels:
    stripes = np.add.outer(np.arange(size), np.arange(size)) * 16 // size % 2
    pixels: Pixels = np.array([(40, 40, 44, 255), (96, 44, 60, 255)], np.uint8)[stripes]
    return pixels


def _prefilter(faces: tuple[Pixels, ...]) -> SkyLight:
    to_linear = srgb_to_linear(np.linspace(0, 1, 256)).astype(np.float32)
    size = _LIGHT_SIZES[0]
    halves: list[Floats] = [to_linear[np.stack([_square(face, size) for face in faces])]]
    while halves[-1].shape[1] > _SOURCE_SIZE:
        rows = halves[-1][:, ::2] + halves[-1][:, 1::2]
        halves.append((rows[:, :, ::2] + rows[:, :, 1::2]) / 4)
    source = halves[-1].reshape(-1, 4)
    rough = (_convolve(source, level) for level in range(_SHARP_LEVELS, len(_LIGHT_SIZES)))
    return SkyLight((*halves[:_SHARP_LEVELS], *rough), _irradiance(source[:, :3]))


def _roughness(level: int) -> float:
    """The inverse of the choice of level in lighting.glsl: level = r * (10.5 - 4.5 * r)."""
    return float(10.5 - np.sqrt(10.5**2 - 18 * level)) / 9


def _convolve(source: Floats, level: int) -> Floats:
    """Sums the sky under a GGX lobe around each texel, seen head on."""
    size, alpha_squared = _LIGHT_SIZES[level], _roughness(level) ** 4
    directions, solid_angles = _source_texels()
    weighted = np.column_stack([source[:, :3], np.ones(len(source), np.float32)]) * solid_angles[:, None]
    normals = np.concatenate([face_directions(face, size).reshape(-1, 3) for face in FACES])
    sums = np.empty((len(normals), 4), np.float32)
    for start in range(0, len(normals), _TEXELS_AT_ONCE):
        block = slice(start, start + _TEXELS_AT_ONCE)
        cosines = normals[block] @ directions.T
        cosines *= cosines > 0
        spread = cosines * ((alpha_squared - 1) / 2)
        spread += (alpha_squared + 1) / 2
        spread *= spread
        cosines /= spread
        sums[block] = cosines @ weighted
    return (sums / sums[:, 3:]).reshape(len(FACES), size, size, 4)


def _irradiance(source: Floats) -> Floats:
    directions, solid_angles = _source_texels()
    terms = irradiance_terms(directions)
    weighted = terms * solid_angles[:, None]
    # How much of each band a cosine lobe lets through (Ramamoorthi and Hanrahan, 2001).
    bands = np.repeat([1, 2 / 3, 1 / 4], [1, 3, 5])
    factors: Floats = weighted.T @ source * (bands / (weighted * terms).sum(axis=0))[:, None]
    return factors


@cache
def _source_texels() -> tuple[Floats, Floats]:
    """Each one's direction, and a number in proportion to its solid angle."""
    directions = np.concatenate([face_directions(face, _SOURCE_SIZE).reshape(-1, 3) for face in FACES])
    return directions, np.abs(directions).max(axis=1) ** 3
