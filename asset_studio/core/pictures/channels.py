"""Stored channel values as 8-bit RGBA."""

from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import AnyArray, Pixels


def eight_bits(values: AnyArray, bits: int) -> Pixels:
    """Unsigned values of up to 16 `bits`, scaled to the nearest of 256 levels."""
    if bits == 8:
        return values.astype(np.uint8, copy=False)
    levels: Pixels = np.rint(np.linspace(0, 255, 2**bits)).astype(np.uint8)[values]
    return levels


def as_rgba(color: Sequence[Pixels], alpha: Pixels | None = None) -> Pixels:
    """From planes. One is grey, and two are red and green."""
    pixels = np.zeros((*color[0].shape, 4), np.uint8)
    for channel, plane in enumerate([color[0]] * 3 if len(color) == 1 else color):
        pixels[..., channel] = plane
    pixels[..., 3] = 255 if alpha is None else alpha
    return pixels


def unpremultiplied(pixels: Pixels, matte: int = 0) -> Pixels:
    """From colours that were stored blended over the grey level `matte`."""
    alpha, blended = np.ogrid[:256, :256]
    own = (blended * 255 - matte * (255 - alpha)) / np.maximum(alpha, 1)
    table = np.rint(np.where(alpha, own, blended).clip(0, 255)).astype(np.uint8).ravel()
    rows = pixels[..., 3].astype(np.uint16) << 8
    return as_rgba([table[rows | pixels[..., channel]] for channel in range(3)], pixels[..., 3])
