"""Finds the finest outlines that leave a model within its vertex limit."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.repair.geometry.grouping import face_normals
from asset_studio.repair.geometry.sheets import Sheet
from asset_studio.repair.geometry.stencil import Pieces, Stencil
from asset_studio.repair.gltf.splitting import count_split

# How far an outline may stray, as shares of the model's size.
_FINE = 0.0005
_WORTH_FOR_BACKS = 0.001  # past this, backs share their fronts' vertices instead
_COARSER = math.sqrt(2)
# The same, as shares of a texture's side.
_FINEST_ON_TEXTURE, _FINE_ON_TEXTURE, _COARSEST_ON_TEXTURE = 1 / 2048, 1 / 400, 1 / 2


@dataclass(frozen=True, slots=True)
class Fitted:
    """What is left of one part."""

    pieces: Pieces
    vertices: int
    stray: float | None
    """How far its outline may be off, as a share of the model's size. None if it could not be cut at all."""


def fit(stencils: Mapping[Sheet, Stencil], size: float, room: int, backs: int | None) -> dict[Sheet, Fitted]:
    """`room` is for these parts' vertices. Where backs are culled, other parts would like `backs` of it."""
    cutters = {sheet: _Cutter(sheet, stencil, size) for sheet, stencil in stencils.items()}
    copies = np.array([len(sheet.matrices) for sheet in cutters])
    sides = np.array([1 + (backs is not None and sheet.material.double_sided) for sheet in cutters])
    for stray, with_backs in _attempts():
        costs, most = (copies * sides, room - (backs or 0)) if with_backs else (copies, room)
        if costs @ [each.least_vertices(stray) for each in cutters.values()] > most:
            continue
        fitted = {sheet: each.cut(stray, 4 * room) for sheet, each in cutters.items()}
        if costs @ [each.vertices for each in fitted.values()] <= most:
            return fitted
    return {sheet: each.rough() for sheet, each in cutters.items()}


def _attempts() -> Iterator[tuple[float, bool]]:
    strays = [0.0, *(_FINE * _COARSER**step for step in range(20))]
    yield from ((stray, True) for stray in strays if stray <= _WORTH_FOR_BACKS * 1.01)
    yield from ((stray, False) for stray in strays if stray >= _WORTH_FOR_BACKS * 0.99)


class _Cutter:
    """Cuts one part as finely as a distance in the world asks, and each way only once."""

    def __init__(self, sheet: Sheet, stencil: Stencil, size: float) -> None:
        self._stencil = stencil
        area = np.linalg.norm(face_normals(sheet.placed()[0], sheet.part.triangles), axis=1).sum() / 2
        texel = math.sqrt(area / max(stencil.texel_areas.sum(), 1e-9)) / size if size else 0
        self._texel = texel if 0 < texel < math.inf else 1.0
        self._made: dict[float | None, Fitted] = {}

    def least_vertices(self, stray: float) -> float:
        tolerance = self._tolerance(stray)
        return 0 if tolerance is None else self._stencil.least_vertices(tolerance)

    def cut(self, stray: float, most: int) -> Fitted:
        if (tolerance := self._tolerance(stray)) is None:
            return self.rough()
        if tolerance not in self._made:
            pieces = self._stencil.cut(tolerance, most)
            self._made[tolerance] = (
                self._counted(pieces, tolerance * self._texel)
                if pieces
                else Fitted(self.rough().pieces, most, None)
            )
        return self._made[tolerance]

    def rough(self) -> Fitted:
        if None not in self._made:
            self._made[None] = self._counted(self._stencil.rough(), None)
        return self._made[None]

    def _counted(self, pieces: Pieces, stray: float | None) -> Fitted:
        return Fitted(pieces, count_split(self._stencil.part, pieces.faces, pieces.weights), stray)

    def _tolerance(self, stray: float) -> float | None:
        """In texels, in steps that parts can share. None where nothing of an outline would be left."""
        side = int(self._stencil.mask.size.max())
        fine = max(min(_FINE / self._texel, side * _FINE_ON_TEXTURE), side * _FINEST_ON_TEXTURE)
        wanted = max(fine, stray / self._texel)
        if wanted > side * _COARSEST_ON_TEXTURE or not self._stencil.can_cut:
            return None
        return float(_COARSER ** round(math.log(wanted, _COARSER)))
