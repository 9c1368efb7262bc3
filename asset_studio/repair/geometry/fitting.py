"""Finds the finest outlines that leave a model within its vertex limit."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.gltf.material import AlphaMode
from asset_studio.repair.geometry.grouping import face_normals
from asset_studio.repair.geometry.sheets import Sheet
from asset_studio.repair.geometry.stencil import Pieces, Stencil
from asset_studio.repair.gltf.splitting import count_split

# How far an outline may stray, as shares of the model's size.
_FINE = 0.0005
_NOTICEABLE = 0.002
_COARSER = 2 ** (1 / 4)
# The same, as shares of a texture's side.
_FINEST_ON_TEXTURE, _FINE_ON_TEXTURE, _COARSEST_ON_TEXTURE = 1 / 4096, 1 / 400, 1 / 2
_FINE_ON_STRANDS = 0.04  # of their width, since a wire or a needle is all edge
_FINEST_IN_TEXELS = 0.15


@dataclass(frozen=True, slots=True)
class Fitted:
    """What is left of one part."""

    pieces: Pieces
    vertices: int
    is_coarse: bool = False
    """The vertex limit has made its outline visibly simpler."""
    is_uncut: bool = False
    """It needed an outline and could not have one, so its triangles stay or go whole."""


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
    """Each stray, and whether backs get vertices of their own. Fine outlines matter more than that."""
    yield from ((stray, True) for stray in (0, _FINE / 4, _FINE / 2, _FINE))
    yield from ((_FINE * _COARSER**step, False) for step in range(44))


class _Cutter:
    """Cuts one part as finely as a distance in the world asks, and each way only once."""

    def __init__(self, sheet: Sheet, stencil: Stencil, size: float) -> None:
        self._stencil = stencil
        area = np.linalg.norm(face_normals(sheet.placed()[0], sheet.part.triangles), axis=1).sum() / 2
        texel = math.sqrt(area / max(stencil.texel_areas.sum(), 1e-9)) / size if size else 0
        self._texel = texel if 0 < texel < math.inf else 1.0
        side = int(stencil.mask.size.max())
        fine = min(_FINE / self._texel, side * _FINE_ON_TEXTURE)
        if sheet.material.alpha_mode is AlphaMode.MASK:  # a blended edge is in no one place
            fine = min(fine, _FINE_ON_STRANDS * stencil.mask.width(stencil.cutoff))
        self._fine = max(fine, side * _FINEST_ON_TEXTURE, _FINEST_IN_TEXELS)
        # Vertex alpha needs no texture, and its edge is straight.
        self._coarsest = side * _COARSEST_ON_TEXTURE if stencil.mask.least < stencil.mask.most else math.inf
        self._made: dict[float | None, Fitted] = {}

    def least_vertices(self, stray: float) -> float:
        tolerance = self._tolerance(stray)
        return 0 if tolerance is None else self._stencil.least_vertices(tolerance)

    def cut(self, stray: float, most: int) -> Fitted:
        if (tolerance := self._tolerance(stray)) is None:
            return self.rough()
        if tolerance not in self._made:
            coarse = tolerance > max(_NOTICEABLE / self._texel, self._fine * _COARSER)
            pieces = self._stencil.cut(tolerance, most)
            # One that takes too many triangles counts as too many vertices.
            vertices = self._count(pieces) if pieces else most
            self._made[tolerance] = Fitted(pieces or self.rough().pieces, vertices, coarse)
        return self._made[tolerance]

    def rough(self) -> Fitted:
        if None not in self._made:
            pieces = self._stencil.rough()
            self._made[None] = Fitted(pieces, self._count(pieces), is_uncut=self._stencil.has_doubt)
        return self._made[None]

    def _count(self, pieces: Pieces) -> int:
        return count_split(self._stencil.part, pieces.faces, pieces.weights)

    def _tolerance(self, stray: float) -> float | None:
        """In texels, in steps that parts can share. None where nothing of an outline would be left."""
        wanted, stencil = max(self._fine, stray / self._texel), self._stencil
        if not (stencil.has_doubt and stencil.can_cut) or stray / self._texel > self._coarsest:
            return None
        return float(_COARSER ** round(math.log(wanted, _COARSER)))
