"""Mipmaps, made off the GUI thread: software OpenGL takes a quarter of a second over a large one."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from asset_studio.core.arrays import Pixels
from asset_studio.core.color import linear_to_srgb, srgb_to_linear

# Channels are averaged as 14-bit numbers, so four of them add up inside one 16-bit lane
# and a whole texel is one 64-bit addition.
_EXTRA_BITS = 6
_WHITE = 255 << _EXTRA_BITS
_LANES = np.uint64(0x3FFF_3FFF_3FFF_3FFF)
_BAND_ROWS = 64
_Texels = NDArray[np.uint64]


def mip_chain(pixels: Pixels, srgb: bool) -> tuple[Pixels, ...]:
    """`pixels`, then each half down to one texel. sRGB colour is averaged in linear light."""
    levels = [pixels]
    if pixels.shape[:2] == (1, 1):
        return (pixels,)
    # The first level is three quarters of the work. In bands, its wide copy stays in the processor's cache.
    rows = len(pixels) if len(pixels) % 2 else _BAND_ROWS
    bands = [_quarter(_widen(pixels[top : top + rows], srgb)) for top in range(0, len(pixels), rows)]
    levels.append(np.concatenate([_narrow(band, srgb) for band in bands]))
    texels = np.concatenate(bands)
    while texels.size > 1:
        texels = _quarter(texels)
        levels.append(_narrow(texels, srgb))
    return tuple(levels)


def _quarter(texels: _Texels) -> _Texels:
    return _halve(_halve(texels).T).T


def _halve(texels: _Texels) -> _Texels:
    if len(texels) == 1:
        return texels
    if len(texels) % 2:
        return (texels[:-1:2] + 2 * texels[1::2] + texels[2::2]) >> np.uint64(2) & _LANES
    return (texels[::2] + texels[1::2]) >> np.uint64(1) & _LANES


def _widen(pixels: Pixels, srgb: bool) -> _Texels:
    if srgb:
        wide = _tables()[0].take(pixels.view(np.uint16), mode="wrap").view(np.uint16)
        wide[..., 3] = pixels[..., 3].astype(np.uint16) << _EXTRA_BITS
    else:
        wide = pixels.astype(np.uint16) << np.uint16(_EXTRA_BITS)
    return wide.view(np.uint64)[..., 0]


def _narrow(texels: _Texels, srgb: bool) -> Pixels:
    wide = np.ascontiguousarray(texels).view(np.uint16).reshape(*texels.shape, 4)
    pixels: Pixels = ((wide + (1 << _EXTRA_BITS - 1)) >> _EXTRA_BITS).astype(np.uint8)
    if srgb:
        alpha = pixels[..., 3]
        pixels = _tables()[1].take(wide, mode="wrap")
        pixels[..., 3] = alpha
    return pixels


@cache
def _tables() -> tuple[NDArray[np.uint32], Pixels]:
    """Two sRGB bytes to two linear lanes, and one linear lane to an sRGB byte."""
    linear = np.rint(srgb_to_linear(np.linspace(0, 1, 256)) * _WHITE).astype(np.uint32)
    encoded = np.rint(linear_to_srgb(np.linspace(0, 1, _WHITE + 1)) * 255).astype(np.uint8)
    return (linear[:, None] << np.uint32(16) | linear).ravel(), encoded
