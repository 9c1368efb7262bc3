"""The ways to lay a textured sheet on windows of its maps, however often they repeat."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats, Ints, distinct_rows
from asset_studio.core.gltf.material import CLAMP, MIRROR
from asset_studio.repair.surface.charts import Charts, bounds_by, islands
from asset_studio.repair.surface.grid_cut import cut_on_grid
from asset_studio.repair.surface.sheets import MaterialSheet

_VIEW = 256  # pixels across the whole model: seen so, no mipmap reaches past a margin
_HARDLY_TILED = 1.1  # tiles across


def window_options(sheet: MaterialSheet, tile: Ints, model_size: float, most_pieces: int) -> list[Charts]:
    """The first adds no vertex. With `most_pieces` above 0, some may cut triangles."""
    windows = _Windows(sheet, tile, model_size)
    uvs, rows = sheet.leading_uvs, np.arange(len(sheet))
    joined = islands(sheet.corners, uvs)
    shifted = windows.shifted_to_first_tile(uvs, joined)
    options = [windows.one(rows, shifted)]
    if (apart := windows.one_each(shifted, joined)).texels < options[0].texels / 2:
        options.append(apart)
    if (span := np.ptp(shifted, axis=(0, 1)).max()) > _HARDLY_TILED:
        options.append(windows.one(rows, windows.shifted_to_first_tile(uvs, rows)))
        options += windows.cut(span, most_pieces) if most_pieces else ()
    return options


class _Windows:
    """Moves a sheet's UVs by whole repeats, so that they cover less of the endless texture."""

    def __init__(self, sheet: MaterialSheet, tile: Ints, model_size: float) -> None:
        self._sheet, self._tile = sheet, tile
        wraps = np.array([sheet.leading.sampler.wrap_s, sheet.leading.sampler.wrap_t])
        self._clamped, self._mirrored = wraps == CLAMP, wraps == MIRROR
        sides = (sheet.leading_uvs[:, 1:] - sheet.leading_uvs[:, :1]) * tile
        density = np.sqrt(abs(np.linalg.det(sides)).sum() / 2 / max(sheet.areas.sum(), 1e-30))
        reach = np.clip(density * model_size / _VIEW, 4, np.clip(tile.max() / 8, 4, 128))
        self._margin = int(2 ** np.ceil(np.log2(reach)))

    def shifted_to_first_tile(self, uvs: Floats, groups: Ints, cell: int = 1) -> Floats:
        """Each group's middle goes into the first `cell` repeats."""
        low, high = (each[groups, None] for each in bounds_by(groups, uvs))
        repeats = np.where(self._clamped, 0, np.floor((low + high) / 2 / cell) * cell)
        moved = np.where(self._mirrored & (repeats % 2 == 1), 1 - (uvs - repeats), uvs - repeats)
        # Past a clamped edge nothing changes along that axis.
        beyond = self._clamped & ((low > 1 - 1e-6) | (high < 1e-6))
        return np.where(beyond, moved.clip(0, 1), moved)

    def one(self, rows: Ints, uvs: Floats, weights: Floats | None = None) -> Charts:
        numbers = np.zeros(len(rows), np.intp)
        return Charts(self._sheet, rows, numbers, uvs * self._tile, self._margin, weights, self._tile)

    def one_each(self, uvs: Floats, groups: Ints) -> Charts:
        """Islands that cover about the same texels share a window."""
        points = uvs * self._tile
        kinds = distinct_rows(np.floor(np.hstack(bounds_by(groups, points)) / (4 * self._margin)))[1]
        return Charts(self._sheet, np.arange(len(uvs)), kinds[groups], points, self._margin, None, self._tile)

    def cut(self, span: float, most_pieces: int) -> Iterator[Charts]:
        """At every repeat, at every second, and so on."""
        uvs, cell = self._sheet.leading_uvs, 1
        while cell < span:
            if found := cut_on_grid(uvs / np.where(self._clamped, 1, cell), self._clamped, most_pieces):
                rows, weights = found
                pieces = self.shifted_to_first_tile(weights @ uvs[rows], np.arange(len(rows)), cell)
                yield self.one(rows, pieces, weights)
                if len(rows) <= 1.02 * len(uvs):
                    return
            cell *= 2
