"""Spreads a texture's colours under its clear texels, which are often black and show once it is opaque."""

import numpy as np

from asset_studio.core.arrays import AnyArray, Pixels


def without_fringes(pixels: Pixels, solid: AnyArray) -> Pixels:
    """Opaque, with each texel that is not `solid` in the colour of the solid ones nearest to it."""
    result = pixels.copy()
    if solid.any():
        result[..., :3] = _filled(pixels[..., :3], solid)
    result[..., 3] = 255
    return result


def _filled(colors: Pixels, known: AnyArray) -> Pixels:
    """Each gap takes the mean of the smallest block around it that holds a known colour."""
    if known.all():
        return colors
    height, width = known.shape
    counts = _block_sums(known[..., None])
    means = (_block_sums(colors * known[..., None]) // counts.clip(1)).astype(np.uint8)
    coarse = _filled(means, counts[..., 0] > 0).repeat(2, axis=0).repeat(2, axis=1)
    return np.where(known[..., None], colors, coarse[:height, :width])


def _block_sums(values: AnyArray) -> AnyArray:
    even = np.pad(values, ((0, len(values) % 2), (0, values.shape[1] % 2), (0, 0)))
    rows = np.add(even[::2], even[1::2], dtype=np.uint16)
    sums: AnyArray = rows[:, ::2] + rows[:, 1::2]
    return sums
