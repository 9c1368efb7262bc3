"""A texture as WebP, as coarse as leaves its texels close to what they were."""

import io

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.images import decode_texture

_LONGEST_SIDE = 16383
_SMALL = 128 * 128  # texels, each of which is large on the screen
_FLAT = 0.1  # stored bytes a texel, below which it is a drawing or a palette
_QUALITIES = {True: (75, 90), False: (80, 92)}  # for colours, and for data such as normals
_OFF, _MOST_OFF = 24, 0.02
"""A texel is off by more than so many levels in a channel. At most this share of them may be."""


def as_webp(data: bytes, pixels: Pixels, is_color: bool, is_sharp: bool) -> bytes | None:
    """`is_sharp` is for one that is drawn with no filter: it stays exact. None if WebP cannot hold it."""
    if max(pixels.shape) > _LONGEST_SIDE:
        return None
    texels = pixels.shape[0] * pixels.shape[1]
    if is_sharp or texels <= _SMALL:
        return _encoded(pixels, None)
    exact = _encoded(pixels, None) if len(data) < _FLAT * texels and data[:2] != b"\xff\xd8" else None
    for quality in _QUALITIES[is_color]:
        coarse = _encoded(pixels, quality)
        if exact and len(exact) < 2 * len(coarse):
            return exact
        if _share_off(pixels, decode_texture(coarse).pixels) <= _MOST_OFF:
            return coarse
    return exact or _encoded(pixels, None)


def _encoded(pixels: Pixels, quality: int | None) -> bytes:
    """With no quality, lossless. The colour under clear texels stays, since filtering shows it."""
    import PIL.Image
    import PIL.WebPImagePlugin

    output = io.BytesIO()
    effort = (
        {"lossless": True, "quality": 25, "method": 1}
        if quality is None
        else {"quality": quality, "method": 2}
    )
    PIL.Image.fromarray(pixels).save(output, "WEBP", exact=True, **effort)
    return output.getvalue()


def _share_off(one: Pixels, other: Pixels) -> float:
    one, other = one[::3], other[::3]
    off = (np.maximum(one, other) - np.minimum(one, other) > _OFF).view(np.uint32)
    return np.count_nonzero(off) / off.size
