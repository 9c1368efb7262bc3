"""Where the triangles of a sheet lie in rectangles of texels, before those have places in an atlas."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Ints, distinct_rows
from asset_studio.core.caching import cached_property
from asset_studio.repair.geometry.grouping import patches_of
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.splitting import count_split
from asset_studio.repair.surface.sheets import BakedPart, MaterialSheet

_VERTEX_TEXELS = 12  # a vertex takes about as much memory as this many texels
_SUBTEXELS = 256
_SCRAMBLE = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 1], np.uint64)


@dataclass(frozen=True, eq=False)
class Charts:
    """Pieces of a sheet's triangles, each in one chart: the rectangle that holds its pieces and a margin."""

    sheet: MaterialSheet
    rows: Ints
    """By piece: its triangle in the sheet."""
    numbers: Ints
    """By piece: its chart. They count from 0, and none is missing."""
    points: Floats
    """(pieces, 3, 2), in texels."""
    margin: int
    weights: Floats | None = None
    """(pieces, 3, 3), barycentric, if the triangles are cut."""
    tile: Ints | None = None
    """The size of the maps, where the charts are windows on them. Otherwise each texel is worked out."""
    cells: bool = False
    """Each chart shows one triangle, which all its pieces look like."""
    resampled: bool = False
    """Its texels are no copies of any in the file."""

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        return bounds_by(self.numbers, self.points)

    @property
    def shrinks(self) -> bool:
        return bool(self.sheet.uvs)

    @property
    def barycentric(self) -> Floats:
        return np.broadcast_to(np.eye(3), (len(self.rows), 3, 3)) if self.weights is None else self.weights

    def stretch(self, scale: float) -> Floats:
        """The scale along each axis that leaves a map a whole number of texels."""
        if self.tile is None:
            return np.full(2, scale)
        stretch: Floats = np.rint(self.tile * scale).clip(1) / self.tile
        return stretch

    def rectangles(self, scale: float = 1) -> tuple[Ints, Ints]:
        """Each chart's first texel and size. They keep in step with the first levels of a mipmap."""
        margin = max(self.margin * scale, min(self.margin, 4))
        step = 16 if margin >= 16 else 4
        low, high = (each * self.stretch(scale) for each in self._bounds)
        first = np.floor((low - margin) / step).astype(np.int64) * step
        return first, np.ceil((high + margin) / step).astype(np.int64) * step - first

    @cached_property
    def texels(self) -> float:
        return float(self.rectangles()[1].astype(float).prod(axis=1).sum())

    @cached_property
    def vertices(self) -> int:
        """As the engine counts them."""
        return sum(
            each.copies * self._count(each.part, pieces, faces) for each, pieces, faces in self.by_part()
        )

    def _count(self, part: DraftPart, pieces: Ints, faces: Ints) -> int:
        if self.weights is not None:
            return count_split(part, faces, self.weights[pieces], self.seams[pieces])
        # One number for each corner sorts many times faster than its row does.
        keys = np.dstack([self.seams[pieces], part.triangles[faces]]).astype(np.uint64) @ _SCRAMBLE
        return 1 + int(np.count_nonzero(np.diff(np.sort(keys, axis=None))))

    @property
    def memory(self) -> float:
        """In texels."""
        return self.texels + _VERTEX_TEXELS * self.vertices

    @cached_property
    def seams(self) -> Floats:
        """(pieces, 3, 3): corners that differ in these cannot share a vertex."""
        inside = np.rint((self.points - self._bounds[0][self.numbers, None]) * _SUBTEXELS)
        return np.dstack([inside, np.repeat(self.numbers[:, None], 3, axis=1)])

    def by_part(self) -> Iterator[tuple[BakedPart, Ints, Ints]]:
        """Each part, its pieces, and the triangles in it that they are of."""
        owners = self.sheet.owners[self.rows]
        order = np.argsort(owners, kind="stable")
        for pieces in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
            yield self.sheet.parts[owners[pieces[0]]], pieces, self.sheet.faces[self.rows[pieces]]


def bounds_by(groups: Ints, points: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each group's (n, 3, 2) points."""
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return (
        np.minimum.reduceat(points.min(axis=1)[order], starts),
        np.maximum.reduceat(points.max(axis=1)[order], starts),
    )


def islands(*by_corner: Floats) -> Ints:
    """Numbers the sets of triangles that hang together by corners alike in all these (n, 3, columns)."""
    firsts, kinds = distinct_rows(np.dstack(by_corner).astype(np.float32).reshape(len(by_corner[0]) * 3, -1))
    triangles = kinds.reshape(-1, 3)
    return np.unique(patches_of(len(firsts), triangles)[triangles[:, 0]], return_inverse=True)[1]
