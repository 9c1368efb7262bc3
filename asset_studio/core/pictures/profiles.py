"""ICC colour profiles."""

import io
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Pixels

if TYPE_CHECKING:
    import PIL.Image
    import PIL.ImageCms

_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
_SAME = 2
"""Levels by which the many profiles that call themselves sRGB differ."""


def cmyk_as_rgb(picture: "PIL.Image.Image", profile: bytes) -> "PIL.Image.Image":
    """By the plain formula, where there is no usable profile."""
    transform = _transform(profile) if profile[16:20] == b"CMYK" else None
    return transform.apply(picture) if transform else picture.convert("RGB")


def through_profile(pixels: Pixels, profile: bytes) -> Pixels:
    """In sRGB. The same array, if the profile is as good as sRGB or is one that viewers pass over."""
    import PIL.Image

    if profile[16:20] not in (b"RGB ", b"GRAY") or (transform := _transform(profile)) is None:
        return pixels
    is_grey = transform.input_mode == "L"

    def converted(colors: Pixels) -> Pixels:
        stored = np.ascontiguousarray(colors[..., 0] if is_grey else colors[..., :3])
        return np.asarray(transform.apply(PIL.Image.fromarray(stored)))

    probe = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
    probe = probe[..., [0, 0, 0]] if is_grey else probe
    if np.abs(converted(probe).astype(int) - probe).max() <= _SAME:
        return pixels
    return np.dstack((converted(pixels), pixels[..., 3]))


def _transform(profile: bytes) -> "PIL.ImageCms.ImageCmsTransform | None":
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), _MODES[profile[16:20]], "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
