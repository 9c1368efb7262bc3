"""Lays pictures out side by side in one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.resizing import PixelContent, resized

MAX_SIDE = 8192
_MARGIN = 8  # repeated edge pixels, so that filtering does not reach a neighbour

Size = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Atlas:
    """Gives each of several pictures a place in one."""

    size: Size
    places: list[tuple[int, int, int, int]]
    """Each tile's left, top, width and height, inside its margin."""

    @classmethod
    def fitting(cls, sizes: Sequence[Size]) -> "Atlas":
        """Halves the largest tiles until all fit."""
        cap = max(map(max, sizes))
        while max((atlas := cls._shelved([_capped(size, cap) for size in sizes])).size) > MAX_SIDE:
            cap //= 2
        return atlas

    @classmethod
    def _shelved(cls, sizes: Sequence[Size]) -> "Atlas":
        outer = [(width + 2 * _MARGIN, height + 2 * _MARGIN) for width, height in sizes]
        limit = max(
            sum(width * height for width, height in outer) ** 0.5 * 1.2, *(width for width, _ in outer)
        )
        places = [(0, 0, 0, 0)] * len(sizes)
        left = top = right = bottom = 0
        for index in sorted(range(len(sizes)), key=lambda each: -outer[each][1]):
            if left + outer[index][0] > limit:
                left, top = 0, bottom
            places[index] = (left + _MARGIN, top + _MARGIN, *sizes[index])
            left += outer[index][0]
            right, bottom = max(right, left), max(bottom, top + outer[index][1])
        return cls((right, bottom), places)

    def uvs(self, tile: int, inside: Floats) -> Floats:
        left, top, width, height = self.places[tile]
        placed: Floats = (inside * (width, height) + (left, top)) / self.size
        return placed

    def paint(self, tiles: Sequence[Pixels], content: PixelContent) -> Pixels:
        pixels = np.full((self.size[1], self.size[0], 4), 255, np.uint8)
        for tile, (left, top, width, height) in zip(tiles, self.places, strict=True):
            fitted = resized(tile, width, height, content)
            padded = np.pad(fitted, ((_MARGIN,) * 2, (_MARGIN,) * 2, (0, 0)), "edge")
            pixels[top - _MARGIN : top + height + _MARGIN, left - _MARGIN : left + width + _MARGIN] = padded
        return pixels


def _capped(size: Size, cap: int) -> Size:
    shrink = min(1, cap / max(size))
    return max(1, round(size[0] * shrink)), max(1, round(size[1] * shrink))
