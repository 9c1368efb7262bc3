"""Which sides of a model's triangles can be seen from outside it."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.appearance.raster import Crossings, join
from asset_studio.core.appearance.sight import NOTHING, Sight
from asset_studio.core.appearance.soup import Soup
from asset_studio.core.appearance.views import frame, spiral
from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.model import Model, Primitive

_AXES = 24
_HITS = 200_000


@dataclass(frozen=True, slots=True, eq=False)
class SeenSides:
    """For each triangle of a primitive, the share of all that is seen of the model which is that side of it.

    It is found with rays, so a triangle that is small beside the model can be in sight and still have 0.
    """

    front: Floats
    back: Floats
    """0 where the material is not double-sided."""


def seen_sides(model: Model) -> dict[Primitive, SeenSides]:
    """For each primitive that the scene draws, over all its copies. Glass and cut-outs hide nothing."""
    shares = {part: np.zeros((2, part.triangles)) for _, part in model.parts}
    soup = Soup(model)
    if views := frame(soup, _HITS, spiral(_AXES)):
        sight = Sight(soup, views)
        rays = np.flatnonzero(sight.solid != NOTHING)
        seen = join([Crossings(rays, sight.solid[rays], sight.depths[rays]), sight.veils])
        total = len(soup.part_of)
        counts = np.bincount(seen.triangles + total * sight.from_behind(seen), minlength=2 * total)
        ends = np.cumsum(np.bincount(soup.part_of))
        runs = np.split(counts.reshape(2, -1) / max(len(np.unique(seen.rays)), 1), ends[:-1], axis=1)
        for (_, part), run in zip(soup.parts, runs, strict=True):
            shares[part] += run.reshape(2, -1, part.triangles).sum(axis=1)
    return {part: SeenSides(*each) for part, each in shares.items()}
