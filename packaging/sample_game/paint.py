"""Painting by formula: a paint gives the colour of each texel from where it lies on the shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor

from shapes import Shape

MARGIN = 4
"""Texels repeated around each tile, so that filtering does not bleed a neighbour in."""


@dataclass(frozen=True)
class Texels:
    points: np.ndarray
    """(height, width, 3), in the model's space."""
    around: np.ndarray
    along: np.ndarray
    """Both from 0 to 1, over the shape's grid."""

    @property
    def x(self) -> np.ndarray:
        return self.points[..., 0]

    @property
    def y(self) -> np.ndarray:
        return self.points[..., 1]

    @property
    def z(self) -> np.ndarray:
        return self.points[..., 2]


Colour = str | np.ndarray
Paint = str | Callable[[Texels], np.ndarray]


def rgb(colour: Colour) -> np.ndarray:
    return np.array(ImageColor.getrgb(colour)) / 255 if isinstance(colour, str) else colour


def mix(under: Colour, over: Colour, amount: np.ndarray) -> np.ndarray:
    return rgb(under) + (rgb(over) - rgb(under)) * amount[..., None]


def ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 at `start` and 1 at `end`, eased; `end` may be the smaller."""
    t = np.clip((values - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def fade(start: str, end: str) -> Paint:
    return lambda texels: mix(start, end, ramp(texels.along, 0.1, 0.9))


def bands(values: np.ndarray, width: float) -> np.ndarray:
    """1 within `width` of each whole number."""
    return ramp(np.abs(values - np.round(values)), width * 1.3, width * 0.7)


def spots(texels: Texels, centres: np.ndarray, radii: np.ndarray | float) -> np.ndarray:
    distances = np.linalg.norm(texels.points[:, :, None] - centres, axis=-1) / radii
    return ramp(distances.min(axis=-1), 1.08, 0.92)


def scales(texels: Texels, columns: int, rows: float, dark: str, light: str) -> np.ndarray:
    """Overlapping rows with round lower edges: shingles, or an acorn's cup."""
    height = texels.along * rows
    row = np.floor(height)
    sideways = (texels.around * columns + row / 2) % 1 - 0.5
    above_edge = height - row - (0.5 - np.sqrt(0.25 - sideways**2))
    return mix(dark, light, ramp(above_edge % 1, 1.1, 0.1) * ramp(above_edge % 1, 0.0, 0.1))


def painted(shape: Shape, paint: Paint, size: int) -> np.ndarray:
    """(size, size, 3): the shape's tile, margin included."""
    steps = np.clip((np.arange(size) + 0.5 - MARGIN) / (size - 2 * MARGIN), 0, 1)
    columns = np.linspace(0, 1, shape.points.shape[1])
    points = np.apply_along_axis(lambda line: np.interp(steps, columns, line), 1, shape.points)
    rows = shape.row_positions()
    points = np.apply_along_axis(lambda line: np.interp(steps, rows, line), 0, points)
    colours = rgb(paint) if isinstance(paint, str) else paint(Texels(points, *np.meshgrid(steps, steps)))
    return np.broadcast_to(colours, (size, size, 3))


def atlas(tiles: Sequence[np.ndarray]) -> tuple[Image.Image, list[tuple[int, int]]]:
    """Packs square tiles whose sides are powers of two. Gives the picture and each tile's corner."""
    side = 1 << int(np.ceil(np.log2(sum(len(tile) ** 2 for tile in tiles)) / 2))
    pixels = np.full((side, side, 3), 0.5)
    free = [(0, 0, side)]
    corners = {}
    for index in sorted(range(len(tiles)), key=lambda index: -len(tiles[index])):
        x, y, size = free.pop()
        while size > len(tiles[index]):
            size //= 2
            free += [(x + size, y + size, size), (x, y + size, size), (x + size, y, size)]
        pixels[y : y + size, x : x + size] = tiles[index]
        corners[index] = (x, y)
    return picture(pixels), [corners[index] for index in range(len(tiles))]


def picture(colours: np.ndarray) -> Image.Image:
    return Image.fromarray(np.round(np.clip(colours, 0, 1) * 255).astype(np.uint8))
