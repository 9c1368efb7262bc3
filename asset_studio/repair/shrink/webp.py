"""A texture as WebP, as coarse as leaves its texels close to what they were."""

import io

import numpy as np
import PIL.Image
import PIL.WebPImagePlugin

from asset_studio.core.arrays import Pixels
from asset_studio.core.gltf.material import Picture

_LONGEST_SIDE = 16383
_SMALL = 128 * 128  # texels, each of which is large on the screen
_FLAT = 0.1  # stored bytes a texel, below which it is a drawing or a palette
_QUALITIES = {True: (75, 90), False: (78, 92)}  # for colours, and for data such as normals
_OFF, _MOST_OFF = 24, 0.03
"""A texel is off by more than so many levels in a channel. At most this share of them may be."""


def as_webp(data: bytes, is_color: bool, is_sharp: bool) -> bytes | None:
    """`is_sharp` is for one that is drawn with no filter: it stays exact. None if it cannot be converted."""
    picture = _opened(data)
    if picture is None or max(picture.size) > _LONGEST_SIDE:
        return None
    texels = picture.width * picture.height
    if is_sharp or texels <= _SMALL:
        return _encoded(picture, None)
    exact = _encoded(picture, None) if len(data) < _FLAT * texels and data[:2] != b"\xff\xd8" else None
    for quality in _QUALITIES[is_color]:
        coarse = _encoded(picture, quality)
        if exact and len(exact) < 2 * len(coarse):
            return exact
        if (decoded := _opened(coarse)) and _share_off(picture, decoded) <= _MOST_OFF:
            return coarse
    return exact or _encoded(picture, None)


def _opened(data: bytes) -> PIL.Image.Image | None:
    if (image := Picture("", data).image) is None:
        return None
    mode = "RGBX" if image.pixels[..., 3].min() == 255 else "RGBA"
    return PIL.Image.frombuffer(mode, (image.width, image.height), image.pixels, "raw", mode, 0, 1)


def _encoded(picture: PIL.Image.Image, quality: int | None) -> bytes:
    """With no quality, lossless. The colour under clear texels stays, since filtering shows it."""
    output = io.BytesIO()
    if quality is None:
        picture.save(output, "WEBP", exact=True, lossless=True, quality=25, method=1)
    else:
        picture.save(output, "WEBP", exact=True, quality=quality, method=2)
    return output.getvalue()


def _share_off(*pictures: PIL.Image.Image) -> float:
    one, other = map(_as_seen, pictures)
    off = (np.maximum(one, other) - np.minimum(one, other) > _OFF).view(np.uint32)
    return np.count_nonzero(off) / off.size


def _as_seen(picture: PIL.Image.Image) -> Pixels:
    """At half size, where WebP keeps its hues. What is clear counts as black."""
    return np.asarray((picture.convert("RGBa") if picture.mode == "RGBA" else picture).reduce(2))
