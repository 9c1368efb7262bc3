"""Develops linear light, which may be brighter than white, to 8-bit sRGB."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.color import linear_to_srgb

HIGHLIGHTS = "the light that is brighter than white"
SRGB_PRIMARIES = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290)
"""x and y of red, green, blue and white."""
XYZ_PRIMARIES = (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)

_SHOULDER = 0.6
"""Light up to here is kept as it is. Above, it bends towards white and never clips."""
_BRIGHTEST = 65504.0
_BAND_PIXELS = 2**16
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def tone_curve(light: Floats) -> Pixels:
    room = 1 - _SHOULDER
    excess = np.maximum(light - _SHOULDER, 0)
    rolled = np.minimum(light, _SHOULDER) + room * excess / (excess + room)
    levels: Pixels = np.rint(linear_to_srgb(rolled) * 255).astype(np.uint8)
    return levels


def is_rolled_off(pixels: Pixels) -> bool:
    """Whether any of this developed light was bright enough to be bent."""
    return bool(pixels[..., :3].max(initial=0) > tone_curve(np.array(_SHOULDER)))


def develop_light(
    color: Sequence[Floats], stops: float = 0.0, alpha: Floats | None = None, matrix: Floats | None = None
) -> Pixels:
    """From three planes, premultiplied by `alpha`. `matrix` takes them to sRGB's primaries. NaN is black."""
    height, width = color[0].shape
    pixels = np.full((height, width, 4), 255, np.uint8)
    step = max(_BAND_PIXELS // width, 1)
    with np.errstate(all="ignore"):
        for rows in (slice(top, top + step) for top in range(0, height, step)):
            light = np.array([plane[rows] for plane in color], np.float32)
            if matrix is not None:
                light = np.tensordot(matrix.astype(np.float32), np.nan_to_num(light, posinf=_BRIGHTEST), 1)
            if alpha is not None:
                coverage = np.nan_to_num(alpha[rows].astype(np.float32)).clip(0, 1)
                pixels[rows, :, 3] = coverage * 255 + 0.5
                light /= np.where(coverage > 0, coverage, 1)
            light *= np.float32(2.0**stops)
            for channel, plane in enumerate(light):
                pixels[rows, :, channel] = _table().take(plane.view(np.uint32) >> 14)
    return pixels


def to_srgb_primaries(primaries: Sequence[float]) -> Floats | None:
    """The matrix for linear colours, which keeps white white. None for sRGB's own, or for nonsense."""
    with np.errstate(all="ignore"):
        if len(primaries) != 8 or np.allclose(primaries, SRGB_PRIMARIES, atol=0.002):
            return None
        try:
            source, srgb = _BRADFORD @ _to_xyz(primaries), _BRADFORD @ _to_xyz(SRGB_PRIMARIES)
        except np.linalg.LinAlgError:
            return None
        matrix: Floats = np.linalg.solve(srgb, source * (srgb.sum(axis=1) / source.sum(axis=1))[:, None])
        return matrix if np.abs(matrix).max() < 100 else None


def _to_xyz(primaries: Sequence[float]) -> Floats:
    x, y = np.reshape(primaries, (4, 2)).T
    xyz = np.array([x, y, 1 - x - y])
    matrix: Floats = xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3] / y[3])
    return matrix


@cache
def _table() -> Pixels:
    """The curve by a float's top 18 bits, which are finer than the result's levels."""
    light = ((np.arange(2**18, dtype=np.uint32) << 14) | 2**13).view(np.float32)
    light[0x7F800000 >> 14] = _BRIGHTEST  # infinity, which the added half step made a NaN
    return tone_curve(np.nan_to_num(light).clip(0, _BRIGHTEST))
