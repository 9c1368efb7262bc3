"""Chooses the charts of every sheet, so that together they stay within the engine's vertices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import Ints
from asset_studio.core.gltf.material import NEAREST
from asset_studio.repair.surface.atlas import MAX_SIDE
from asset_studio.repair.surface.charts import Charts
from asset_studio.repair.surface.sheets import MaterialSheet
from asset_studio.repair.surface.tiling import window_options
from asset_studio.repair.surface.tints import color_charts, fewest_vertices, tinted_charts

_MOST_ADDED = 200_000  # vertices, where the engine has no limit
_CRISP_SIDE, _MOST_ENLARGED = 1024, 8


def is_crisp(sheets: Sequence[MaterialSheet]) -> bool:
    """Whether the atlas can be drawn with no filter, as pixel art and palettes are."""
    return all(
        not sheet.blends and not sheet.stray_slots and (not sheet.uvs or _is_pixel_art(sheet))
        for sheet in sheets
    )


def lay_out(sheets: Sequence[MaterialSheet], most_vertices: int, cuts: bool) -> list[Charts]:
    """Colours get their vertices first: too few cost them their look, and a tiled map only its detail."""
    fewest = {sheet: fewest_vertices(sheet) for sheet in sheets}
    spare = min(max(most_vertices - sum(fewest.values()), 0), _MOST_ADDED)
    crisp = is_crisp(sheets)
    windowed = [sheet for sheet in sheets if sheet.uvs and not sheet.is_tinted and not sheet.stray_slots]
    worked_out = sorted((sheet for sheet in sheets if sheet not in windowed), key=len)
    chosen: list[Charts] = []
    for place, sheet in enumerate(worked_out):
        rivals = sum(bool(each.blends or each.uvs) for each in worked_out[place + 1 :]) + bool(windowed) / 4
        share = int(spare / (1 + rivals))
        found = tinted_charts(sheet, _tile(sheet, crisp), share) if sheet.uvs else color_charts(sheet, share)
        spare -= sum(each.vertices for each in found) - fewest[sheet]
        chosen += found
    size = float(np.linalg.norm(np.ptp(np.concatenate([each.corners for each in sheets]), axis=(0, 1))))
    options = [
        window_options(sheet, _tile(sheet, crisp), size, (len(sheet) + spare) * cuts) for sheet in windowed
    ]
    most = spare + sum(fewest[sheet] for sheet in windowed)
    return chosen + list(map(_averaged_if_endless, _smallest(options, most)))


def _is_pixel_art(sheet: MaterialSheet) -> bool:
    return sheet.leading.sampler.mag_filter == NEAREST


def _tile(sheet: MaterialSheet, crisp: bool) -> Ints:
    """Under a filter, pixel art keeps its edges by having each texel repeated."""
    if crisp or not _is_pixel_art(sheet):
        return sheet.size
    return sheet.size * int(np.clip(_CRISP_SIDE // sheet.size.max(), 1, _MOST_ENLARGED))


def _smallest(options: list[list[Charts]], most: int) -> list[Charts]:
    """One of each list. Vertices are made dearer until they fit."""
    for price in (0, *2.0 ** np.arange(2, 64, 0.5)):
        chosen = [
            min(each, key=lambda charts: charts.memory + price * charts.vertices) if each[1:] else each[0]
            for each in options
        ]
        if all(len(each) == 1 for each in options) or sum(each.vertices for each in chosen) <= most:
            return chosen
    return [each[0] for each in options]


def _averaged_if_endless(charts: Charts) -> Charts:
    """Where even one texel a repeat would not fit, the maps become their mean."""
    if charts.tile is None or (charts.rectangles()[1] / charts.tile).max() < MAX_SIDE / 8:
        return charts
    rows = np.arange(len(charts.sheet))
    middle, numbers = np.full((len(rows), 3, 2), 0.5), np.zeros_like(rows)
    one_texel = np.ones(2, np.int64)
    return replace(charts, rows=rows, numbers=numbers, points=middle, margin=4, weights=None, tile=one_texel)
