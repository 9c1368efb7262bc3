"""The outlines, on its texture, of where a material hides what lies behind it."""

import numpy as np

from asset_studio.core.appearance.opacity import Opacity
from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf.material import CLAMP, NEAREST, Material, wrapped

_MARGIN = 3  # cells past a tile's edge, so that simplifying cannot open a crack between two tiles
_MOST_STEPS = 120_000  # a longer outline is noise, and slow to trace
_FAR = 1e5  # cells; a clamped texture's edge goes on for ever
_CELLS_PER_TOLERANCE = 1.5


class Mask(Opacity):
    """Traces a material's opacity, to cut its triangles by."""

    def __init__(self, material: Material, transmits: bool = False) -> None:
        super().__init__(material, transmits)
        self._widths: dict[float, float] = {}
        self._outlines: dict[tuple[float, float], AnyArray] = {}

    def width(self, cutoff: float) -> float:
        """About how many texels across its solid shapes are."""
        if cutoff not in self._widths:
            solid = self.texels >= 255 * cutoff / max(self.factor, 1e-6)
            self._widths[cutoff] = 2 * int(np.count_nonzero(solid)) / max(_steps(solid), 1)
        return self._widths[cutoff]

    def outline(self, level: float, tolerance: float) -> AnyArray:
        """Polygons over the unit square and a margin, where the texels reach `level`.

        `tolerance` is in texels. Detail finer than that merges into shapes that cover as much.
        """
        if (level, tolerance) not in self._outlines:
            self._outlines[level, tolerance] = self._trace(level, tolerance)
        return self._outlines[level, tolerance]

    def _trace(self, level: float, tolerance: float) -> AnyArray:
        import shapely

        from asset_studio.repair.geometry.outlines import traced

        cell = max(tolerance / _CELLS_PER_TOLERANCE, 1)
        blocky = cell == 1 and self.sampler.mag_filter == NEAREST
        if cell > 1:
            grid, edge = self._coarse(level, cell)
        elif blocky:
            grid, edge = (self.texels >= level * 255).astype(float), 0.5
        else:
            grid, edge = self.texels / 255, level
        if _steps(grid >= edge) > _MOST_STEPS:
            return self.outline(level, max(tolerance, _CELLS_PER_TOLERANCE) * 2)
        size = np.array(grid.shape[::-1])
        places: list[Floats] = []
        for axis, wrap in enumerate(self.wraps):
            cells = np.arange(-_MARGIN, size[axis] + _MARGIN)
            grid = grid.take(wrapped(cells, size[axis], wrap).repeat(1 + blocky), axis=1 - axis)
            places.append((cells[:, None] + ((0.01, 0.99) if blocky else (0.5,))).ravel())
            if wrap == CLAMP:
                places[-1][[0, -1]] = -_FAR, _FAR
        polygons = traced(grid, places, edge, 0.1 if blocky else tolerance / cell, refit=not blocky)
        return np.asarray(shapely.transform(polygons, lambda points: points / size))

    def _coarse(self, level: float, cell: float) -> tuple[Floats, float]:
        """How much of each cell is covered, and the level at which as much is covered in all."""
        import PIL.Image

        covered = PIL.Image.fromarray((self.texels >= level * 255).astype(np.uint8) * 255)
        width, height = np.maximum(np.rint(self.size / cell), 1).astype(int).tolist()
        grid = np.asarray(covered.resize((width, height), PIL.Image.Resampling.BOX)) / 255
        edges = grid[(grid > 0) & (grid < 1)]
        return grid, float(np.quantile(edges, 1 - edges.mean()).clip(0.1, 0.9)) if len(edges) else 0.5


def _steps(solid: AnyArray) -> int:
    """The length of its outlines, from cell to cell."""
    return sum(int(np.count_nonzero(np.diff(solid, axis=axis))) for axis in (0, 1))
