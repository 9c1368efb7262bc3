"""The shapes in which one picture holds a whole sky."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.resizing import PixelContent, resized
from asset_studio.core.sky import FACES

_RING = ("nx", "pz", "px", "nz")
# Where strips keep the top and the bottom. Any order of the four sides is tried with each.
_STRIP_ORDERS: Sequence[Sequence[str]] = (
    FACES,
    ("px", "nx", "ny", "py", "pz", "nz"),
    (*_RING, "py", "ny"),
    (*_RING, "ny", "py"),
    ("py", "ny", *_RING),
    ("ny", "py", *_RING),
    ("py", *_RING, "ny"),
    ("nx", "pz", "px", "ny", "py", "nz"),
)


class SkyLayout(StrEnum):
    """How one picture holds a whole sky."""

    PANORAMA = "panorama"
    CROSS = "cross"
    STRIP = "strip"


_GRIDS = {
    (2, 1): SkyLayout.PANORAMA,
    (4, 3): SkyLayout.CROSS,
    (3, 4): SkyLayout.CROSS,
    (6, 1): SkyLayout.STRIP,
    (1, 6): SkyLayout.STRIP,
}


def layout_of(width: int, height: int) -> SkyLayout | None:
    """By shape alone."""
    for (columns, rows), layout in _GRIDS.items():
        if width >= columns and height >= rows and abs(width * rows / (height * columns) - 1) < 0.01:
            return layout
    return None


def looks_like_sky(pixels: Pixels) -> bool:
    """Tells a cross from a 4:3 photo by its blank corners, and a sky from sprites by their holes."""
    layout = layout_of(pixels.shape[1], pixels.shape[0])
    if layout is SkyLayout.CROSS:
        return all(_is_blank(cell) for cell in _cross_cells(pixels)[1])
    return layout is not None and not has_holes(pixels)


def has_holes(pixels: Pixels) -> bool:
    return bool(np.mean(pixels[::4, ::4, 3] == 0) >= 0.05)


def cut(pixels: Pixels, layout: SkyLayout) -> tuple[list[Pixels], Sequence[Sequence[str]]]:
    """The square tiles of a cross or a strip, and the orders in which they usually come."""
    if layout is SkyLayout.CROSS:
        faces = _cross_cells(pixels)[0]
        tiles, orders = [faces[face] for face in FACES], _STRIP_ORDERS[:1]
    else:
        grid = _cells(pixels, *((6, 1) if pixels.shape[1] > pixels.shape[0] else (1, 6)))
        tiles, orders = [cell for row in grid for cell in row], _STRIP_ORDERS
    size = max(max(tile.shape[:2]) for tile in tiles)
    return [resized(tile, size, size, PixelContent.OPAQUE_COLOR) for tile in tiles], orders


def _cells(pixels: Pixels, columns: int, rows: int) -> list[list[Pixels]]:
    return [np.array_split(band, columns, axis=1) for band in np.array_split(pixels, rows)]


def _cross_cells(pixels: Pixels) -> tuple[dict[str, Pixels], list[Pixels]]:
    """The faces, and the cells that should be blank."""
    if pixels.shape[1] > pixels.shape[0]:
        above, middle, below = _cells(pixels, 4, 3)
        top, bottom = above.pop(_odd_one(above)), below.pop(_odd_one(below))
        return {**dict(zip(_RING, middle, strict=True)), "py": top, "ny": bottom}, above + below
    above, middle, below, last = _cells(pixels, 3, 4)
    # Unfolded below the floor, the back lies upside down.
    sides = dict(zip(_RING, (*middle, np.rot90(last.pop(1), 2)), strict=True))
    return {**sides, "py": above.pop(1), "ny": below.pop(1)}, above + below + last


def _odd_one(cells: Sequence[Pixels]) -> int:
    """The cell of a row that holds a face: the second, unless another stands out more."""
    samples = np.array([_inside(cell) for cell in cells], np.float32)
    contrast = np.abs(samples - np.median(samples, axis=0)).mean(axis=(1, 2))
    return int(np.argmax(contrast)) if contrast.max() > 2 * contrast[1] else 1


def _is_blank(cell: Pixels) -> bool:
    """Flat or clear, though it may carry a line of credits."""
    sample = _inside(cell).astype(np.int16)
    flat = np.abs(sample - np.median(sample, axis=0)).max(axis=1) <= 6
    return bool(np.mean(flat | (sample[:, 3] == 0)) > 0.8)


def _inside(cell: Pixels) -> Pixels:
    """256 texels, clear of the border, where some tools repeat a neighbouring face's edge."""
    rows, columns = ((np.linspace(0.1, 0.9, 16) * side).astype(int) for side in cell.shape[:2])
    sample: Pixels = cell[np.ix_(rows, columns)].reshape(256, -1)
    return sample
