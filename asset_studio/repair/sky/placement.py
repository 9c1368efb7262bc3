"""Tools disagree on which tile is which face, and which way up. The seams settle it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.resizing import resized
from asset_studio.core.sky import FACES, SEAM_LIMIT, seam_errors
from asset_studio.repair.sky.cubemap import Faces

_SIDES = ("px", "nx", "pz", "nz")
_SIDE_SEAMS = (("px", "pz"), ("px", "nz"), ("nx", "pz"), ("nx", "nz"))
_OUTLINE_SIZE = 32
# A rival must be clearly better: a smooth or symmetric sky matches in many placements.
_MARGIN = 1.1
_NOISE = 0.0005


class _FaceTile(NamedTuple):
    """Which tile a face shows, and how it lies."""

    tile: int
    turns: int = 0
    flipped: bool = False

    def show(self, tiles: Sequence[Pixels]) -> Pixels:
        return np.rot90(tiles[self.tile][:: -1 if self.flipped else 1], self.turns)


_Placement = Mapping[str, _FaceTile]


def place(tiles: Sequence[Pixels], orders: Sequence[Sequence[str]]) -> tuple[Faces, bool]:
    """Six square tiles of one size as faces, and whether they lie otherwise than the first order says.

    Each order names the face of each tile. Its top and bottom are trusted, so that no sky ends upside down.
    """
    seams = _Seams(tiles)
    stated = [{face: _FaceTile(tile) for tile, face in enumerate(order)} for order in orders]
    # With one order the top is known for sure, so sides that are stored bottom row first can be righted.
    variants = (each for placement in stated for each in _side_variants(placement, len(orders) == 1))
    best = _earliest_best((seams.with_best_caps(each) for each in variants), seams.whole)
    if seams.whole(best) > SEAM_LIMIT:  # nothing matches, so the seams have no say
        best = stated[0]
    return {face: np.ascontiguousarray(best[face].show(tiles)) for face in FACES}, best != stated[0]


def _side_variants(stated: _Placement, may_flip: bool) -> Iterator[_Placement]:
    for flipped in (False, True) if may_flip else (False,):
        for right, left, back in permutations((stated["px"], stated["nx"], stated["nz"])):
            for back_turns in (0, 2):
                sides = (right, left, stated["pz"], back._replace(turns=back_turns))
                spots = (spot._replace(flipped=flipped) for spot in sides)
                yield {**stated, **dict(zip(_SIDES, spots, strict=True))}


def _earliest_best(placements: Iterable[_Placement], cost: Callable[[_Placement], float]) -> _Placement:
    costs = [(cost(placement), placement) for placement in placements]
    good_enough = min(each for each, _ in costs) * _MARGIN + _NOISE
    return next(placement for each, placement in costs if each <= good_enough)


class _Seams:
    """The mean seam error of placements. They share most of their seams, so each is measured once."""

    def __init__(self, tiles: Sequence[Pixels]) -> None:
        self._outlines = [_outline(tile) for tile in tiles]
        self._known: dict[tuple[str, _FaceTile, str, _FaceTile], float] = {}

    def whole(self, placement: _Placement) -> float:
        sides = sum(self._seam(placement, *pair) for pair in _SIDE_SEAMS) / 4
        return (sides + self._around(placement, "py") + self._around(placement, "ny")) / 3

    def with_best_caps(self, placement: _Placement) -> _Placement:
        return self._with_best_cap(self._with_best_cap(placement, "py"), "ny")

    def _with_best_cap(self, placement: _Placement, cap: str) -> _Placement:
        spots = (_FaceTile(placement[cap].tile, turns, flip) for flip in (False, True) for turns in range(4))
        return _earliest_best(
            ({**placement, cap: spot} for spot in spots), lambda each: self._around(each, cap)
        )

    def _around(self, placement: _Placement, cap: str) -> float:
        return sum(self._seam(placement, cap, side) for side in _SIDES) / 4

    def _seam(self, placement: _Placement, first: str, second: str) -> float:
        key = (first, placement[first], second, placement[second])
        if key not in self._known:
            pair = {face: placement[face].show(self._outlines) for face in (first, second)}
            (self._known[key],) = seam_errors(pair).values()
        return self._known[key]


def _outline(tile: Pixels) -> Pixels:
    """A small stand-in whose borders are the tile's own, not blurred with what lies further in."""
    outline = np.zeros((_OUTLINE_SIZE, _OUTLINE_SIZE, 3), np.uint8)
    for edge in (0, -1):
        outline[edge] = resized(tile[edge][None], _OUTLINE_SIZE, 1)[0]
        outline[:, edge] = resized(tile[:, edge][None], _OUTLINE_SIZE, 1)[0]
    return outline
