"""Finds the triangle that covers each texel, and samples pictures as a GPU does."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.gltf.material import NEAREST, Sampler, wrapped
from asset_studio.repair.geometry.grouping import runs

_AT_ONCE = 2**18
_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)


def batches(counts: Ints) -> Iterator[tuple[Ints, Ints]]:
    """`runs`, in portions that fit in memory."""
    edges = np.flatnonzero(np.diff(np.cumsum(counts) // _AT_ONCE)) + 1
    for start, end in zip((0, *edges), (*edges, len(counts)), strict=True):
        owners, places = runs(counts[start:end])
        yield owners + start, places


def cover(owners: Ints, points: Floats, reach: float) -> None:
    """Writes each (3, 2) triangle's number into the texels whose centres are within `reach` of it."""
    height, width = owners.shape
    top = np.ceil(points[..., 1].min(axis=1) - reach - 0.5).clip(0, height).astype(np.intp)
    bottom = np.floor(points[..., 1].max(axis=1) + reach + 0.5).clip(0, height).astype(np.intp)
    for triangles, lines in batches((bottom - top).clip(0)):
        y = top[triangles] + lines
        left, right = _spans(points[triangles], y + 0.5, reach)
        first = np.ceil(left - reach - 0.5).clip(0, width).astype(np.intp)
        last = np.floor(right + reach + 0.5).clip(0, width).astype(np.intp)
        for line, along in batches((last - first).clip(0)):
            owners[y[line], first[line] + along] = triangles[line]


def _spans(points: Floats, y: Floats, reach: float) -> tuple[Floats, Floats]:
    """From where to where each triangle runs, within `reach` of the height y."""
    start, end = points, np.roll(points, 1, axis=1)
    low, high = np.minimum(start[..., 1], end[..., 1]), np.maximum(start[..., 1], end[..., 1])
    above, below = y[:, None] - reach, y[:, None] + reach
    slope = (end[..., 0] - start[..., 0]) / np.where(high > low, end[..., 1] - start[..., 1], 1)
    one, other = (start[..., 0] + slope * (each.clip(low, high) - start[..., 1]) for each in (above, below))
    meets = (low <= below) & (high >= above)
    return (
        np.where(meets, np.minimum(one, other), np.inf).min(axis=1),
        np.where(meets, np.maximum(one, other), -np.inf).max(axis=1),
    )


def planes(points: Floats) -> Floats:
    """(n, 3, 2): how each corner's weight changes along x and y. It is 0 for a triangle with no area."""
    (ax, ay), (bx, by) = (points[:, 1:] - points[:, :1]).transpose(1, 2, 0)
    area = ax * by - ay * bx
    rest = np.stack([np.c_[by, -bx], np.c_[-ay, ax]], axis=1)
    rest = rest / np.where(abs(area) > 1e-9, area, np.inf)[:, None, None]
    return np.concatenate([-rest.sum(axis=1, keepdims=True), rest], axis=1)


def decoded(texels: Pixels, srgb: bool) -> Floats:
    values: Floats = _LINEAR[texels] if srgb else texels * np.float32(1 / 255)
    values[..., 3] = texels[..., 3] * np.float32(1 / 255)
    return values


def sample(pixels: Pixels, uvs: Floats, sampler: Sampler, srgb: bool) -> Floats:
    """(n, 4), linear."""
    height, width = pixels.shape[:2]
    whole = np.ascontiguousarray(pixels).view(np.uint32).reshape(-1)
    places = uvs * (width, height) - 0.5

    def at(x: Ints, y: Ints) -> Floats:
        found = whole[wrapped(y, height, sampler.wrap_t) * width + wrapped(x, width, sampler.wrap_s)]
        return decoded(found.view(np.uint8).reshape(-1, 4), srgb)

    if sampler.mag_filter == NEAREST or abs(places - np.rint(places)).max(initial=0) < 0.02:
        return at(*np.rint(places).astype(np.int64).T)
    x, y = np.floor(places).astype(np.int64).T
    across, down = (places % 1).astype(np.float32).T[..., None]
    upper, lower = (at(x, row) * (1 - across) + at(x + 1, row) * across for row in (y, y + 1))
    mixed: Floats = upper * (1 - down) + lower * down
    return mixed
