"""Charts whose texels are worked out: for colours, tinted maps, and maps that lie in different ways."""

from collections.abc import Callable

import numpy as np

from asset_studio.core.arrays import Floats, Ints, distinct_rows
from asset_studio.core.color import linear_to_srgb
from asset_studio.repair.surface.charts import Charts, bounds_by, islands
from asset_studio.repair.surface.color_table import best_axes, color_table
from asset_studio.repair.surface.packing import shelved
from asset_studio.repair.surface.raster import cover, planes
from asset_studio.repair.surface.sheets import MaterialSheet

_UNSEEN = 3 / 255  # an error in sRGB that is not worth a vertex
_FEW_TRIANGLES = 2000
_TRIAL_TEXELS = 2**21
_RIGHT_ANGLE = np.array([[0, 0], [1, 0], [0, 1]])
_TURNS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])
_PROBES = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4]]) / 6


def color_charts(sheet: MaterialSheet, spare: int) -> list[Charts]:
    """For a sheet with no map. They add at most `spare` vertices."""
    most = fewest_vertices(sheet) + spare
    cells = _cells(sheet)
    if cells.vertices <= most and (len(sheet) <= _FEW_TRIANGLES or not sheet.blends):
        return [cells]
    axes, every = best_axes(sheet), np.arange(len(sheet))
    table = color_table(sheet.colors, axes, 1)
    for count in (2, 4, 8, 16, 32):
        if (table.errors > _UNSEEN).mean() < 0.02:
            break
        finer = color_table(sheet.colors, axes, count)
        if finer.charts(sheet, every).vertices > most:
            break
        if finer.errors**2 @ sheet.areas < 0.8 * table.errors**2 @ sheet.areas:
            table = finer
    charts = _with_worst_apart(sheet, table.errors, lambda rows: table.charts(sheet, rows), most)
    return [cells] if cells.vertices <= min(most, sum(each.vertices for each in charts)) else charts


def tinted_charts(sheet: MaterialSheet, tile: Ints, spare: int) -> list[Charts]:
    """For a sheet with maps. Each island gets texels of its own, as dense as they were."""
    fields = np.dstack([sheet.colors, *(sheet.uvs[slot] for slot in sheet.stray_slots)])
    points = sheet.leading_uvs * tile
    joined = islands(sheet.corners, points, fields)

    def kept(rows: Ints) -> Charts:
        numbers = np.unique(joined[rows], return_inverse=True)[1]
        return Charts(sheet, rows, numbers, points[rows], 2, resampled=True)

    errors = _overlap_errors(points, joined, fields)
    return _with_worst_apart(sheet, errors, kept, fewest_vertices(sheet) + spare, tile)


def fewest_vertices(sheet: MaterialSheet) -> int:
    return sum(each.copies * len(np.unique(each.part.triangles)) for each in sheet.parts)


def _with_worst_apart(
    sheet: MaterialSheet,
    errors: Floats,
    shared: Callable[[Ints], Charts],
    most: int,
    tile: Ints | None = None,
) -> list[Charts]:
    """The triangles that `shared` shows worst get cells of their own, as far as `most` vertices allow."""
    wrong = np.flatnonzero(errors > _UNSEEN)
    wrong = wrong[np.argsort(-(errors**2 * sheet.areas)[wrong], kind="stable")]
    count = len(wrong)
    while True:
        rest = np.setdiff1d(np.arange(len(sheet)), wrong[:count])
        charts = [shared(rest)] if len(rest) else []
        charts += [_cells(sheet.only(wrong[:count]), tile)] if count else []
        over = sum(each.vertices for each in charts) - most
        if over <= 0 or not count:
            return charts
        count = max(min(count - over // 3 - 1, int(count * 0.9)), count // 4)


def _cells(sheet: MaterialSheet, tile: Ints | None = None) -> Charts:
    """A right triangle for each, with its corners on texels' centres. Alike triangles share one.

    A GPU blends four texels evenly if the fourth continues the other three. Where that colour does not
    exist, more texels keep the fault small.
    """
    colors = sheet.colors
    fourths = colors.sum(axis=1, keepdims=True) - 2 * colors
    excess = (abs(fourths - 0.5) - 0.5).max(axis=2)
    turns = _TURNS[excess.argmin(axis=1)]
    sides = np.where(excess.min(axis=1) > 0.001, 9.0, 1.0)[:, None].repeat(2, axis=1)
    turned = [np.take_along_axis(each, turns[..., None], axis=1) for each in (colors, *sheet.uvs.values())]
    for slot, uvs in zip(sheet.uvs, turned[1:], strict=True):
        image = sheet.material.declared_maps[slot].picture.image
        size = (image.width, image.height) if image and slot in sheet.stray_slots else tile
        sides = np.maximum(sides, np.ceil(np.linalg.norm((uvs[:, 1:] - uvs[:, :1]) * size, axis=2)))
    looks = np.dstack(turned)
    sides[(looks == looks[:, :1]).all(axis=(1, 2))] = 0
    points = np.where(sides[:, None] > 0, 1.5 + _RIGHT_ANGLE[np.argsort(turns)] * sides[:, None], 2)
    numbers = distinct_rows(looks.reshape(len(sheet), -1))[1]
    resampled = bool(sheet.uvs) or sheet.blends
    return Charts(sheet, np.arange(len(sheet)), numbers, points, 1, cells=True, resampled=resampled)


def _overlap_errors(points: Floats, joined: Ints, fields: Floats) -> Floats:
    """How wrong each triangle is, where it shares its texels with another of its island or has too few."""
    low, high = bounds_by(joined, points)
    scale = min(
        1, np.sqrt(_TRIAL_TEXELS / (high - low + 1).prod(axis=1).sum()), 2048 / (high - low + 1).max()
    )
    places, (width, height) = shelved(np.ceil((high - low) * scale).astype(np.int64) + 4)
    placed = (points - low[joined, None]) * scale + (places + 2).astype(float)[joined, None]
    owners = np.zeros((height, width), np.int32)
    for reach in (1, 0):
        cover(owners, placed, reach)
    probes = _PROBES @ placed
    texels = probes.astype(np.intp)
    seen = owners[texels[..., 1], texels[..., 0]]
    # At its true size a chart has a texel nearer to each probe than this one has.
    nearest = probes + (texels + 0.5 - probes) * scale
    weights = np.eye(3)[0] + np.einsum("tpcd,tpd->tpc", planes(placed)[seen], nearest - placed[seen, 0])
    shown, wanted = np.einsum("tpc,tpcf->tpf", weights.clip(-1, 2), fields[seen]), _PROBES @ fields
    gaps = abs(shown - wanted)
    gaps[..., :3] = abs(linear_to_srgb(shown[..., :3]) - linear_to_srgb(wanted[..., :3]))
    errors: Floats = gaps.max(axis=(1, 2)).clip(max=1) - _UNSEEN
    return errors
