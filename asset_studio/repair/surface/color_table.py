"""Vertex colours as coordinates in a picture of colours, which needs few new vertices or none.

The colours of one model lie near a surface in the colour cube. Two axes become the UVs, and the picture holds
how far the surface lies along the third. Slices across the third axis follow it more closely.
"""

from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels, sum_by
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.material import CLAMP, LINEAR, Picture, Sampler, Slot, TextureMap
from asset_studio.core.images import Image
from asset_studio.repair.surface.charts import Charts
from asset_studio.repair.surface.raster import sample
from asset_studio.repair.surface.sheets import MaterialSheet

_SIDE = 128
_SAMPLER = Sampler(LINEAR, LINEAR, CLAMP, CLAMP)
_TRIAL_TRIANGLES = 3000
_TILTS = ((0, 0), (0.3, 0), (-0.3, 0), (0, 0.6), (0, -0.6), (0, 2), (0, -2), (1, 0), (-1, 0))
_PROBES = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4], [2, 2, 2]], np.float32) / 6


class _MadePicture(Picture):
    """A picture that never was a file."""

    def __init__(self, pixels: Pixels) -> None:
        super().__init__("vertex colours", b"")
        self._pixels = pixels

    def _decode(self) -> Image:
        return Image(self._pixels)


@dataclass(frozen=True, slots=True)
class ColorAxes:
    """A way to lay colours out."""

    srgb: bool
    """Dark shades get more texels so, but a blend across a large triangle bends."""
    basis: Floats
    """Four rows: the two that become UVs, the one that is sliced, and the rest."""


@dataclass(frozen=True, slots=True)
class ColorTable:
    """A picture of square slices, one below another, and where each triangle's colours lie in it."""

    pixels: Pixels
    slices: Ints
    uvs: Floats
    errors: Floats
    """By triangle, as a share of the sRGB range."""

    def charts(self, sheet: MaterialSheet, rows: Ints) -> Charts:
        maps = {Slot.BASE_COLOR: TextureMap(_MadePicture(self.pixels), _SAMPLER)}
        material = replace(sheet.material, declared_maps=maps)
        mapped = replace(sheet, material=material, uvs={Slot.BASE_COLOR: self.uvs})
        numbers = np.unique(self.slices[rows], return_inverse=True)[1]
        points = self.uvs[rows] * mapped.size
        return Charts(mapped, rows, numbers, points, 4, tile=mapped.size, resampled=True)


def best_axes(sheet: MaterialSheet) -> ColorAxes:
    some = np.random.default_rng(0).permutation(len(sheet))[:_TRIAL_TRIANGLES]
    colors, areas = sheet.colors[some], sheet.areas[some]
    trials = []
    for srgb in (False, True):
        spread = np.cov(_in_space(colors, srgb).reshape(-1, 4).T)
        principal = np.linalg.eigh(spread)[1].T[::-1]
        for along_first, along_second in _TILTS:
            basis = principal.copy()
            basis[:2] += np.outer((along_first, along_second), principal[2])
            trials.append(ColorAxes(srgb, basis))
    return min(trials, key=lambda axes: float(color_table(colors, axes, 1).errors ** 2 @ areas))


def color_table(colors: Floats, axes: ColorAxes, count: int) -> ColorTable:
    """For (triangles, 3, 4) linear colours, in `count` slices."""
    places = _in_space(colors, axes.srgb) @ axes.basis.T
    depth = places[..., 2].mean(axis=1)
    near, far = np.percentile(depth, (0.5, 99.5)).tolist()
    slices: Ints = np.digitize(depth, np.linspace(near, far, count + 1)[1:-1])
    low = places[..., :2].min(axis=(0, 1))
    step = (places[..., :2].max(axis=(0, 1)) - low).clip(1e-6) / (_SIDE - 1)
    inside = (places[..., :2] - low) / step
    wanted = _PROBES @ colors
    x, y = np.rint(_PROBES @ inside).astype(np.intp).transpose(2, 0, 1)
    grid = np.dstack(np.meshgrid(*[np.arange(_SIDE)] * 2)) * step + low
    flat = grid @ np.linalg.inv(axes.basis).T[:2]
    offsets = (_in_space(wanted, axes.srgb) - flat[y, x]).reshape(-1, 4)
    texels = ((slices[:, None] * _SIDE + y) * _SIDE + x).ravel()
    sums = sum_by(texels, np.c_[offsets, np.ones(len(offsets))], count * _SIDE**2)
    table = (flat + _filled(sums.reshape(count, _SIDE, _SIDE, 5))).reshape(-1, _SIDE, 4).clip(0, 1)
    pixels = np.rint(_in_space(table, not axes.srgb) * 255).astype(np.uint8)
    uvs = (inside + 0.5 + np.outer(slices, (0, _SIDE))[:, None]) / (_SIDE, count * _SIDE)
    shown = sample(pixels, (_PROBES @ uvs).reshape(-1, 2), _SAMPLER, True).reshape(wanted.shape)
    return ColorTable(
        pixels, slices, uvs, abs(_in_space(shown, True) - _in_space(wanted, True)).max(axis=(1, 2))
    )


def _in_space(colors: Floats, srgb: bool) -> Floats:
    return np.concatenate([linear_to_srgb(colors[..., :3]), colors[..., 3:]], axis=-1) if srgb else colors


def _filled(sums: Floats) -> Floats:
    """The means of (slices, side, side, 4 sums and a count). A texel with few samples leans on those near."""
    count, side = sums.shape[:2]
    if side == 1:
        return np.asarray(sums[..., :4] / sums[..., 4:].clip(1))
    coarse = _filled(sums.reshape(count, side // 2, 2, side // 2, 2, 5).sum(axis=(2, 4)))
    filled: Floats = (sums[..., :4] + 0.5 * coarse.repeat(2, axis=1).repeat(2, axis=2)) / (
        sums[..., 4:] + 0.5
    )
    return filled
