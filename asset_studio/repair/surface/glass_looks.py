"""Looks through a model's glass from all round, to learn what would stand in for it best."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.appearance.comparison import TOLERANCE
from asset_studio.core.appearance.sight import NOTHING, Sight
from asset_studio.core.appearance.soup import Soup
from asset_studio.core.appearance.views import frame
from asset_studio.core.arrays import Floats
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Model

_HITS = 24_000
_MOST_RAYS = 2000  # of one material
_TRIED = 64  # colours
_BACKGROUND = 0.5
_NEARNESS = 0.2  # what the size of a difference counts for, beside there being one


@dataclass(frozen=True, slots=True)
class GlassLook:
    """The rays that pass through one material. Colours are (n, 3), in sRGB, where a canvas blends."""

    opacity: Floats
    own: Floats
    tint: Floats
    """What it multiplies the light from behind by."""
    authored: Floats
    """What each ray brings back."""
    through: Floats
    """How much of that is the background."""
    behind: Floats
    """What it would bring back with no glass; NaN where that is only the background."""
    hides: float
    """The share of all that is solid in the model which is seen through it."""

    @property
    def is_free_standing(self) -> bool:
        """Whether there is mostly only the background behind it, so that no colour could stand in for it."""
        return bool(np.isnan(self.behind[:, 0]).mean() > 0.5)

    @property
    def keeps_its_color(self) -> bool:
        """The game decides what is seen through nearly all of it, so nothing can be mixed in."""
        return bool((self.through < TOLERANCE).mean() < 0.2)

    def backdrop(self) -> Floats:
        """The one colour behind it that makes it look right on the most rays, once it is opaque."""
        shown = ((1 - self.opacity[:, None]) * self.tint).clip(0.02)
        each = ((self.authored - self.opacity[:, None] * self.own) / shown).clip(0, 1)
        closed = self.through < TOLERANCE
        if self.keeps_its_color:
            kept: Floats = np.median(self.own / self.tint.clip(0.02), axis=0).clip(0, 1)
            return kept
        each, shown = each[closed], shown[closed]
        tried = np.vstack([np.median(each, axis=0), each[:: len(each) // _TRIED + 1]])
        gaps = (np.abs(each - tried[:, None]) * shown).max(axis=2)
        best: Floats = tried[_cost(gaps).sum(axis=1).argmin()]
        return best

    def error(self, cutoff: float, stands_alone: bool) -> float:
        """If it is opaque where it reaches `cutoff`, and gone elsewhere.

        Glass that `stands_alone` is a thing, such as a bottle, and not a shadow or a glow: to keep it is
        never worse than to leave a gap.
        """
        opaque = self.opacity[:, None] * self.own + (1 - self.opacity[:, None]) * self.tint * self.backdrop()
        kept = np.maximum(np.abs(opaque - self.authored).max(axis=1), self.through)
        alone = np.isnan(self.behind[:, 0])
        gone = np.where(alone, 1 - self.through, np.abs(self.behind - self.authored).max(axis=1))
        if stands_alone:
            gone[alone] = 1
        return float(_cost(np.where(self.opacity >= cutoff, kept, gone)).sum())


def _cost(gaps: Floats) -> Floats:
    return (gaps > TOLERANCE) + _NEARNESS * gaps


def look_through(model: Model, materials: list[Material]) -> dict[Material, GlassLook]:
    """Of those that can be seen."""
    soup = Soup(model)
    if (views := frame(soup, _HITS)) is None:
        return {}
    sight, looks = Sight(soup, views), {}
    for material in materials:
        veils = sight.veils.only(soup.material_of[sight.veils.triangles] == soup.materials.index(material))
        nearest = np.unique(veils.rays, return_index=True)[1]
        if not len(nearest):
            continue
        hidden = np.count_nonzero(sight.solid[veils.rays[nearest]] != NOTHING)
        veils = veils.only(nearest[:: len(nearest) // _MOST_RAYS + 1])
        shades, colors = sight.spots(veils.rays, veils.triangles).shades(), sight.colors.only(veils.rays)
        behind = np.full((len(veils.rays), 3), np.nan)
        stopped = sight.solid[veils.rays] != NOTHING
        rays = veils.rays[stopped]
        behind[stopped] = linear_to_srgb(sight.spots(rays, sight.solid[rays]).shades().base).T
        own = linear_to_srgb(shades.base).T
        looks[material] = GlassLook(
            shades.alpha * (1 - shades.transmission),
            own,
            own if material.layers.transmission else np.ones_like(own),
            (colors.least + colors.through * _BACKGROUND).T,
            colors.through.mean(axis=0),
            behind,
            int(hidden) / max(int(np.count_nonzero(sight.solid != NOTHING)), 1),
        )
    return looks
