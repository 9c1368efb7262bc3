"""Resizes pictures: colour in linear light, and weighted by alpha where alpha is coverage."""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asset_studio.core.arrays import Pixels
from asset_studio.core.color import linear_to_srgb, srgb_to_linear

_Linear = NDArray[np.float32]

_BAND_PIXELS = 2**16
"""Floats are made a band at a time, so that they stay in the processor's cache."""
_STEPS = 2**16 - 1
_LEAST_WEIGHT = np.float32(2**-20)
"""Of a clear pixel. Where all are clear they keep their colour, which a GPU blends into the edge."""


class PixelContent(IntEnum):
    """What a picture's channels mean, which decides how they are averaged. Of several, take the `min`."""

    OPAQUE_COLOR = auto()
    """sRGB that shows whatever its alpha is, as on an opaque material or a sky."""
    COLOR = auto()
    """sRGB. A pixel counts as much as it covers, so what lies under alpha 0 leaves no fringe."""
    DATA = auto()
    """Plain numbers, as in a normal, metallic-roughness or occlusion map."""


def resized(pixels: Pixels, width: int, height: int, content: PixelContent = PixelContent.COLOR) -> Pixels:
    """`pixels` is (height, width, 3 or 4), alpha not premultiplied; so is the result, which is contiguous."""
    old_height, old_width = pixels.shape[:2]
    if (old_width, old_height) == (width, height):
        return np.ascontiguousarray(pixels)
    if not (old_width % width or old_height % height):
        return _reduced(pixels, old_width // width, old_height // height, content)
    import PIL.Image

    # Whole blocks first, which is cheap, down to where the filter still has more samples than pixels.
    across, down = max(int(old_width / width / 1.5), 1), max(int(old_height / height / 1.5), 1)
    weighted = _is_weighted(pixels, content)
    bands = [_block_means(band, across, down, content, weighted) for band in _bands(pixels, down)]
    # Neither filter has negative lobes, which in linear light would ring as dark halos.
    grows = width > old_width or height > old_height
    kernel = PIL.Image.Resampling.BILINEAR if grows else PIL.Image.Resampling.HAMMING
    area = (0, 0, old_width / across, old_height / down)
    planes = (np.concatenate([band[..., at] for band in bands]) for at in range(pixels.shape[2]))
    filtered = (PIL.Image.fromarray(each).resize((width, height), kernel, area) for each in planes)
    linear = np.dstack([np.asarray(each) for each in filtered])
    return np.concatenate([_encoded(band, content, weighted) for band in _bands(linear, 1)])


def shrunk(pixels: Pixels, longest: int, content: PixelContent = PixelContent.COLOR) -> Pixels:
    """In its own shape, with no side over `longest`."""
    height, width = pixels.shape[:2]
    scale = min(longest / max(width, height), 1)
    return resized(pixels, max(round(width * scale), 1), max(round(height * scale), 1), content)


def halved(pixels: Pixels, content: PixelContent = PixelContent.COLOR) -> Pixels:
    """An odd side is rounded up, which is much quicker than filtering to half of it."""
    return _reduced(pixels, 2, 2, content)


def _reduced(pixels: Pixels, across: int, down: int, content: PixelContent) -> Pixels:
    weighted = _is_weighted(pixels, content)
    means = (_block_means(band, across, down, content, weighted) for band in _bands(pixels, down))
    return np.concatenate([_encoded(each, content, weighted) for each in means])


def _is_weighted(pixels: Pixels, content: PixelContent) -> bool:
    return content is PixelContent.COLOR and not _is_opaque(pixels)


def _is_opaque(pixels: Pixels) -> bool:
    if pixels.shape[2] == 3:
        return True
    # Whole rows at once: numpy is ten times slower over one channel.
    return all(np.minimum.reduce(band)[:, 3].min() == 255 for band in _bands(pixels, 64))


def _bands(array: np.ndarray, multiple: int) -> list[np.ndarray]:
    rows = max(_BAND_PIXELS // (array.shape[1] * multiple), 1) * multiple
    return [array[top : top + rows] for top in range(0, len(array), rows)]


def _block_means(band: Pixels, across: int, down: int, content: PixelContent, weighted: bool) -> _Linear:
    """From 0 to 1. A block that runs past the edge repeats it."""
    if any(short := (-len(band) % down, -band.shape[1] % across)):
        band = np.pad(band, ((0, short[0]), (0, short[1]), (0, 0)), "edge")
    linear = _decoded(np.ascontiguousarray(band), content)
    if weighted:
        weights = linear[..., 3] + _LEAST_WEIGHT
        for channel in range(3):
            linear[..., channel] *= weights
    if across == down == 1:
        return linear
    rows, channels = len(band) // down, band.shape[2]
    sums = linear.reshape(rows, down, -1).sum(axis=1)
    # Each column of a block is gathered into a row first, since numpy is slow to sum along a short axis.
    columns = sums.view(f"V{4 * channels}").reshape(-1, across).T.copy().view(np.float32)
    means: _Linear = columns.sum(axis=0).reshape(rows, -1, channels) / np.float32(across * down)
    return means


def _decoded(band: Pixels, content: PixelContent) -> _Linear:
    if content is PixelContent.DATA:
        return band * np.float32(1 / 255)
    if band.shape[2] == 3:
        return _tables().to_linear.take(band)
    linear = _tables().pair_to_linear.take(band.view(np.uint16), mode="wrap").view(np.float32)
    if not _is_opaque(band):
        linear[..., 3] = band[..., 3] * np.float32(1 / 255)
    return linear


def _encoded(linear: _Linear, content: PixelContent, weighted: bool) -> Pixels:
    if content is PixelContent.DATA:
        return (linear * 255 + 0.501).astype(np.uint8)
    if weighted:
        weights = linear[..., 3] + _LEAST_WEIGHT
        for channel in range(3):
            linear[..., channel] /= weights
    pixels: Pixels = _tables().to_srgb.take((linear * _STEPS + 0.51).astype(np.int32), mode="clip")
    if linear.shape[2] == 4:
        pixels[..., 3] = linear[..., 3] * 255 + 0.501
    return pixels


class _SrgbTables(NamedTuple):
    """The sRGB curve, both ways."""

    to_linear: _Linear
    pair_to_linear: NDArray[np.uint64]
    """Two bytes to two floats, which halves the look-ups."""
    to_srgb: Pixels


@cache
def _tables() -> _SrgbTables:
    to_linear = srgb_to_linear(np.linspace(0, 1, 256)).astype(np.float32)
    pairs = to_linear[np.arange(2**16, dtype=np.uint16).view(np.uint8)].view(np.uint64)
    to_srgb = np.rint(linear_to_srgb(np.linspace(0, 1, _STEPS + 1)) * 255).astype(np.uint8)
    return _SrgbTables(to_linear, pairs, to_srgb)
