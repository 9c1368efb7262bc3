"""What a clear texel should show in an engine that draws it opaque. Files mostly hold black there."""

from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.gltf.material import AlphaMode, Sampler, Slot
from asset_studio.repair.surface.raster import sample
from asset_studio.repair.surface.sheets import MaterialSheet
from asset_studio.repair.surface.texels import baked_map, encoded

_RAYS = 24
_CLEAR = 6  # of 255: a blended texel that covers less shows nothing of its colour
_MIDDLE = np.array([0.31, 0.33, 0.36])  # not quite, so that a ray misses the edges of a regular mesh


def back_clear_texels(pixels: Pixels, sheet: MaterialSheet, sheets: Sequence[MaterialSheet]) -> None:
    """They take the colour of the surface under a decal, or else that of the texels which show."""
    material = sheet.material
    if material.alpha_mode is AlphaMode.OPAQUE:
        return
    least = material.alpha_cutoff * 255 if material.alpha_mode is AlphaMode.MASK else _CLEAR
    clear = pixels[..., 3] < least
    if clear.any():
        solid = [each for each in sheets if each.material.alpha_mode is AlphaMode.OPAQUE]
        behind = _colors_behind(sheet, solid)
        shown = encoded(behind, True) if len(behind) >= _RAYS / 2 else pixels[~clear]
        if len(shown):
            pixels[clear, :3] = np.median(shown[:, :3], axis=0)


def _colors_behind(decal: MaterialSheet, solid: Sequence[MaterialSheet]) -> Floats:
    """(n, 4): what rays through the decal meet, no farther from it than half its own size."""
    totals = np.cumsum(decal.areas)
    corners = decal.corners[np.searchsorted(totals, (np.arange(_RAYS) + 0.5) / _RAYS * totals[-1])]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).astype(float)
    rays = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    nearest, colors = np.full(_RAYS, np.sqrt(totals[-1]) / 2), np.full((_RAYS, 4), np.nan)
    for sheet in solid:
        distances, rows, weights = _hits(_MIDDLE @ corners, rays, sheet.corners.astype(float))
        if (nearer := distances < nearest).any():
            nearest[nearer] = distances[nearer]
            colors[nearer] = _colors_at(sheet, rows[nearer], weights[nearer])
    return colors.compress(~np.isnan(colors[:, 0]), axis=0)


def _hits(origins: Floats, rays: Floats, corners: Floats) -> tuple[Floats, Ints, Floats]:
    """For each line: how far off its nearest triangle is, which that is, and the weights there."""
    first, one, other = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals, moments = np.cross(one, other), np.cross(origins, rays)
    facing = rays @ normals.T
    facing[facing == 0] = np.nan
    u = -(moments @ other.T - rays @ np.cross(other, first).T) / facing
    v = (moments @ one.T - rays @ np.cross(one, first).T) / facing
    along = ((first * normals).sum(axis=1) - origins @ normals.T) / facing
    distances = np.where((u >= 0) & (v >= 0) & (u + v <= 1), abs(along), np.inf)
    at = np.arange(len(rays)), distances.argmin(axis=1)
    return distances[at], at[1], np.c_[1 - u[at] - v[at], u[at], v[at]]


def _colors_at(sheet: MaterialSheet, rows: Ints, weights: Floats) -> Floats:
    source = sheet.material.map(Slot.BASE_COLOR)
    uvs = sheet.uvs[Slot.BASE_COLOR][rows] if source else np.zeros((len(rows), 3, 2))
    pixels = baked_map(sheet.material, Slot.BASE_COLOR, 1)
    texels = sample(
        pixels, np.einsum("tc,tcd->td", weights, uvs), source.sampler if source else Sampler(), True
    )
    colors: Floats = texels * np.einsum("tc,tcd->td", weights, sheet.colors[rows])
    return colors
