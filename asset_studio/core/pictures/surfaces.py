"""Makes one picture of a GPU texture, which may have mipmaps, layers and the faces of a cube."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.images import Image
from asset_studio.core.limits import MAX_PIXELS, require_pixels

# The row and column of +X, -X, +Y, -Y, +Z and -Z. Import takes either shape for a sky.
_CROSS = ((1, 2), (1, 0), (0, 1), (2, 1), (1, 1), (1, 3))
_STRIP = tuple((0, column) for column in range(6))


@dataclass(frozen=True, slots=True)
class TextureShape:
    """What a texture's header says that it holds. Making one checks the limit."""

    width: int
    height: int
    is_cube: bool = False
    levels: int = 1
    layers: int = 1
    """Of an array, or the slices of a volume."""

    def __post_init__(self) -> None:
        if not self.width or not self.height:
            raise AssetError("bad-image", "its header gives it no pixels", "Export it again.")
        require_pixels(self.width * self.faces, self.height)

    @property
    def faces(self) -> int:
        return 6 if self.is_cube else 1


def flattened(
    shape: TextureShape, face: Callable[[int], Pixels], format_name: str, dropped: tuple[str, ...] = ()
) -> Image:
    """`face` decodes one face of the first layer, at full size."""
    dropped += ("the stored mipmaps",) * (shape.levels > 1)
    dropped += (f"all but the first of the {shape.layers:,} layers",) * (shape.layers > 1)
    if not shape.is_cube:
        return Image(frozen(np.ascontiguousarray(face(0))), format_name, dropped)
    width, height = shape.width, shape.height
    name, cells = ("cross", _CROSS) if 12 * width * height <= MAX_PIXELS else ("strip", _STRIP)
    rows, columns = np.max(cells, axis=0) + 1
    grid = np.zeros((rows, height, columns, width, 4), np.uint8)
    for index, (row, column) in enumerate(cells):
        grid[row, :, column] = face(index)
    note = f"It is a cubemap, so its six faces are laid out as a {name}."
    return Image(frozen(grid.reshape(rows * height, columns * width, 4)), format_name, dropped, (note,))
