"""Gives charts their places in one picture, and paints it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels, distinct_rows
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.material import Sampler, Slot, wrapped
from asset_studio.repair.surface.charts import Charts
from asset_studio.repair.surface.packing import shelved
from asset_studio.repair.surface.raster import batches, cover, planes, sample
from asset_studio.repair.surface.sheets import MaterialSheet
from asset_studio.repair.surface.texels import encoded, fitted
from asset_studio.repair.work import cannot

MAX_SIDE = 8192
# One sheet's charts get this many texels, or `_MOST_GROWTH` times its maps' if that is more.
_AMPLE_COPIED, _AMPLE_WORKED_OUT = 2**24, 2**23
_MOST_GROWTH = 4

Maps = Callable[[MaterialSheet, Slot], Pixels]
"""A sheet's map, with its factors multiplied in."""


@dataclass(frozen=True, eq=False)
class PlacedCharts:
    """Charts in an atlas."""

    charts: Charts
    scale: float
    places: Ints
    """By chart: its left and top."""

    @cached_property
    def points(self) -> Floats:
        """(pieces, 3, 2), in the atlas's texels."""
        shifts = self.places - self.charts.rectangles(self.scale)[0]
        points: Floats = (
            self.charts.points * self.charts.stretch(self.scale) + shifts[self.charts.numbers, None]
        )
        return points

    @property
    def loses_detail(self) -> bool:
        tile = self.charts.tile
        return self.scale < 1 if tile is None else bool((tile * self.scale < self.charts.sheet.size).any())

    def paint(self, pixels: Pixels, slot: Slot, source: Pixels) -> None:
        sheet, tile = self.charts.sheet, self.charts.tile
        whole = pixels.view(np.uint32)[..., 0]
        if tile is not None:
            size = np.rint(tile * self.charts.stretch(self.scale)).astype(int)
            self._copy(whole, fitted(source, size, slot, sheet.material), sheet.leading.sampler)
            return
        own = np.array(source.shape[1::-1])
        source = fitted(source, np.rint(own * self.scale).clip(1).astype(int), slot, sheet.material)
        for x, y, pieces, weights in self._texels():
            rows = self.charts.rows[pieces]
            if slot in sheet.uvs:
                uvs = np.einsum("tc,tcd->td", weights, sheet.uvs[slot][rows])
                values = sample(source, uvs, sheet.material.declared_maps[slot].sampler, slot.srgb)
            else:
                values = sample(source, np.full((1, 2), 0.5), Sampler(), slot.srgb)
            if slot is Slot.BASE_COLOR:
                values = values * np.einsum("tc,tcd->td", weights.clip(-1, 2, dtype="f"), sheet.colors[rows])
            whole[y, x] = encoded(values, slot.srgb).view(np.uint32)[:, 0]

    def _copy(self, whole: Ints, source: Pixels, sampler: Sampler) -> None:
        """A margin shows what the texture goes on with, so filtering gives what it gave before."""
        texels = np.ascontiguousarray(source).view(np.uint32)[..., 0]
        firsts, sizes = self.charts.rectangles(self.scale)
        examples, kinds = distinct_rows(sizes)
        for kind, (width, height) in enumerate(sizes[examples]):
            (left, top), (x, y) = (each[kinds == kind].T[..., None, None] for each in (self.places, firsts))
            across, down = np.arange(width), np.arange(height)[:, None]
            rows = wrapped(y + down, texels.shape[0], sampler.wrap_t)
            columns = wrapped(x + across, texels.shape[1], sampler.wrap_s)
            whole[top + down, left + across] = texels[rows, columns]

    def _texels(self) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        """Every texel of the charts, with the piece that it shows and its barycentric weights there."""
        sizes = self.charts.rectangles(self.scale)[1]
        examples = np.unique(self.charts.numbers, return_index=True)[1]
        slopes, owners = planes(self.points), self._owners
        for charts, lines in batches(sizes[:, 1]):
            for line, along in batches(sizes[charts, 0]):
                chart = charts[line]
                x, y = self.places[chart, 0] + along, self.places[chart, 1] + lines[line]
                pieces = examples[chart]
                if owners is not None:
                    pieces = np.where(owners[y, x] < 0, pieces, owners[y, x])
                offsets = np.c_[x, y] + 0.5 - self.points[pieces, 0]
                yield x, y, pieces, np.eye(3)[0] + np.einsum("tcd,td->tc", slopes[pieces], offsets)

    @cached_property
    def _owners(self) -> Ints | None:
        if self.charts.cells:
            return None
        width, height = (self.places + self.charts.rectangles(self.scale)[1]).max(axis=0)
        owners = np.full((height, width), -1, np.int32)
        for reach in (self.charts.margin, 0.5, 0):
            cover(owners, self.points, reach)
        return owners


@dataclass(frozen=True, slots=True)
class Atlas:
    """One picture's worth of charts."""

    size: tuple[int, int]
    placed: list[PlacedCharts]

    @classmethod
    def fitting(cls, laid_out: Sequence[Charts]) -> "Atlas":
        """Scales down the charts that have the most texels, until all fit."""
        cap = float(MAX_SIDE**2)
        while cap >= 1:
            scales = [_scale(each, cap) for each in laid_out]
            sizes = [each.rectangles(scale)[1] for each, scale in zip(laid_out, scales, strict=True)]
            if (area := np.vstack(sizes).astype(float).prod(axis=1).sum()) <= MAX_SIDE**2:
                places, size = shelved(np.vstack(sizes), MAX_SIDE)
                if max(size) <= MAX_SIDE:
                    parted = np.split(places, np.cumsum(list(map(len, sizes)))[:-1])
                    return cls(size, list(map(PlacedCharts, laid_out, scales, parted)))
            cap = min(cap, max(each.texels for each in laid_out)) * (0.9 if area < 2 * MAX_SIDE**2 else 0.6)
        raise cannot("it has more pieces than one texture can hold", "Split the model into several files.")

    def paint(self, slot: Slot, maps: Maps) -> Pixels:
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        for place, each in enumerate(sorted(self.placed, key=lambda each: -each.charts.texels)):
            source = maps(each.charts.sheet, slot)
            if place == 0:  # the smallest mipmaps reach into the room between the charts
                pixels[:] = np.median(source[::7, ::7].reshape(-1, 4), axis=0)
            each.paint(pixels, slot, source)
        return pixels


def _scale(charts: Charts, cap: float) -> float:
    if not charts.shrinks:
        return 1.0
    ample = _AMPLE_WORKED_OUT if charts.tile is None else _AMPLE_COPIED
    cap = min(cap, max(float(charts.sheet.size.prod()) * _MOST_GROWTH, ample))
    longest = charts.rectangles()[1].max()
    room = 1 if longest <= MAX_SIDE else (MAX_SIDE - 64) / longest
    scale = float(min(1, np.sqrt(cap / charts.texels), room))
    while charts.rectangles(scale)[1].max() > MAX_SIDE:  # a small map's size is rounded up
        scale *= 0.9
    return scale
