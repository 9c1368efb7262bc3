"""Finds why each differing ray differs, from the two models alone, so it holds for any engine."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from asset_studio.core.appearance.comparison import SightPair, differing_rays
from asset_studio.core.appearance.opacity import SOLID, glass_materials
from asset_studio.core.appearance.raster import Crossings
from asset_studio.core.appearance.sight import NOTHING, Sight, only_glows
from asset_studio.core.appearance.soup import Soup, may_show_through
from asset_studio.core.arrays import Ints
from asset_studio.core.gltf.material import Material, Slot, TextureMap
from asset_studio.core.gltf.model import Model, Node
from asset_studio.targets.looks.report import Cause
from asset_studio.targets.looks.shapes import reshaped

_SAME_PLACE = 1e-4  # of the model's size
_TINTED = 0.95
_NAMED_BY_PART = (Cause.BACK_FACES, Cause.VERTEX_COLORS)


class _Claim(NamedTuple):
    """Rays that one cause would change, even if there were no other."""

    cause: Cause
    rays: Ints
    names: list[str]
    """Of each part, then an empty one."""
    parts: Ints
    """By ray, into `names`."""


def blame(comparison: SightPair, authored: Model, drawn: Model) -> dict[tuple[Cause, str], float]:
    """Differing rays, by cause and by the name of the material or part, which is empty where there is none.

    A ray with several causes is shared equally between them, so that one does not hide the rest.
    """
    claims: list[_Claim] = []
    sight, rays = comparison.reference, comparison.differing
    for cause, model, concerns in reshaped(authored, drawn):
        before, sight = sight, Sight(Soup(model), sight.views)
        claims += _by_part(cause, (before, sight), differing_rays(before, sight, rays), concerns)
    left = differing_rays(sight, comparison.other, rays) if claims else rays
    if len(left) and len(sight.soup.part_of) and len(comparison.other.soup.part_of):
        claims += _Surfaces(authored, sight, comparison.other, left).claims()
    counts = np.bincount(np.concatenate([rays[:0], *(each.rays for each in claims)]), None, sight.views.rays)
    tally: dict[tuple[Cause, str], float] = defaultdict(float)
    tally[Cause.OTHER, ""] = float((counts[rays] == 0).sum())
    for claim in claims:
        sums = np.bincount(claim.parts % len(claim.names), 1 / counts[claim.rays])
        for part in np.flatnonzero(sums):
            tally[claim.cause, claim.names[part]] += float(sums[part])
    return {key: count for key, count in tally.items() if count}


def _by_part(
    cause: Cause, sights: tuple[Sight, Sight], rays: Ints, concerns: Callable[[Node], bool]
) -> Iterator[_Claim]:
    for sight in sights:
        nodes = [node for node, _ in sight.soup.parts]
        parts = np.append(sight.soup.part_of, NOTHING)[sight.first(rays).triangles]
        named = np.array([*map(concerns, nodes), False])[parts]
        yield _Claim(cause, rays[named], [*(node.label for node in nodes), ""], parts[named])
        rays = rays[~named]
    yield _Claim(cause, rays, [""], np.zeros_like(rays))


class _Surfaces:
    """Sorts the rays on which two models of one shape differ."""

    def __init__(self, model: Model, authored: Sight, drawn: Sight, rays: Ints) -> None:
        self._model, self._authored, self._drawn, self._rays = model, authored, drawn, rays

    def claims(self) -> Iterator[_Claim]:
        # Colours compare only where both show the same surface, so each step leaves less for the next.
        for step in (self._culled, self._filled_in, self._culled_behind_glass, self._recoloured):
            for claim in list(step()):
                self._rays = np.setdiff1d(self._rays, claim.rays, assume_unique=True)
                yield claim

    def _culled(self) -> Iterator[_Claim]:
        yield self._lost_backs(
            self._authored.first(self._rays), self._drawn.first(self._rays, with_holes=True)
        )

    def _culled_behind_glass(self) -> Iterator[_Claim]:
        ours, theirs = (
            Crossings(self._rays, each.solid[self._rays], each.depths[self._rays])
            for each in (self._authored, self._drawn)
        )
        yield self._lost_backs(ours, theirs)

    def _lost_backs(self, ours: Crossings, theirs: Crossings) -> _Claim:
        gone = ours.only((ours.triangles != NOTHING) & (theirs.depths > ours.depths + _SAME_PLACE))
        return self._claim(Cause.BACK_FACES, gone.only(self._authored.from_behind(gone)))

    def _filled_in(self) -> Iterator[_Claim]:
        soup, drawn = self._authored.soup, self._drawn.soup
        if not soup.may_show_through.any():
            return
        ours, theirs = self._on_both(with_holes=True)
        shades = self._authored.spots(ours.rays, ours.triangles).shades()
        kept = np.array([may_show_through(each) for each in drawn.materials])[
            drawn.material_of[theirs.triangles]
        ]
        passes = np.array([each.layers.transmission > 0 for each in drawn.materials]).any()
        filled = ((shades.transmission > 0) & ~passes) | ((shades.alpha < SOLID) & ~kept)
        panes = set(glass_materials(self._model))
        is_glass = np.array([each in panes or each.layers.transmission > 0 for each in soup.materials])
        glass = is_glass[soup.material_of[ours.triangles]]
        yield self._claim(Cause.CUT_OUTS, ours.only(filled & ~glass))
        yield self._claim(Cause.GLASS, ours.only(filled & glass))

    def _recoloured(self) -> Iterator[_Claim]:
        ours, theirs = self._on_both(with_holes=False)
        soup, drawn = self._authored.soup, self._drawn.soup
        spots = self._authored.spots(ours.rays, ours.triangles)
        glows = only_glows(spots.shades()) if any(any(each.emissive) for each in soup.materials) else False
        tints = spots.tints() if drawn.tints is None else None
        tinted = False if tints is None else tints[:3].min(axis=0) < _TINTED
        pairs = soup.material_of[ours.triangles] * len(drawn.materials) + drawn.material_of[theirs.triangles]
        kinds, which = np.unique(pairs * 4 + glows * 2 + tinted, return_inverse=True)
        by_index = {each.index: each for each in soup.materials}
        causes = []
        for kind in kinds.tolist():
            own_number, used_number = divmod(kind // 4, len(drawn.materials))
            own, used = soup.materials[own_number], drawn.materials[used_number]
            source = by_index.get(used.index, own)
            found = list(_color_causes(own, used, source, glows=bool(kind & 2), tinted=bool(kind & 1)))
            causes.append(found or [Cause.OTHER if own is source else Cause.ONE_MATERIAL])
        for cause in dict.fromkeys(cause for each in causes for cause in each):
            yield self._claim(cause, ours.only(np.array([cause in each for each in causes])[which]))

    def _on_both(self, *, with_holes: bool) -> tuple[Crossings, Crossings]:
        ours, theirs = (
            each.first(self._rays, with_holes=with_holes) for each in (self._authored, self._drawn)
        )
        both = (ours.triangles != NOTHING) & (theirs.triangles != NOTHING)
        return ours.only(both), theirs.only(both)

    def _claim(self, cause: Cause, crossings: Crossings) -> _Claim:
        soup = self._authored.soup
        names = [
            node.label
            if cause in _NAMED_BY_PART or part.material.index is None
            else part.material.name or f"material {part.material.index}"
            for node, part in soup.parts
        ]
        return _Claim(cause, crossings.rays, [*names, ""], soup.part_of[crossings.triangles])


def _color_causes(
    own: Material, drawn: Material, source: Material, *, glows: bool, tinted: bool
) -> Iterator[Cause]:
    """`source` is the authored material from which the engine made `drawn`."""
    if glows and not any(drawn.emissive):
        yield Cause.GLOW
        return
    if tinted:
        yield Cause.VERTEX_COLORS
    if swapped := _paint(own) != _paint(source):
        yield Cause.ONE_MATERIAL
    if own.from_specular_glossiness and not drawn.from_specular_glossiness:
        yield Cause.SPECULAR_GLOSSINESS
    elif not swapped:
        slots = (Slot.BASE_COLOR, Slot.EMISSIVE) if any(drawn.emissive) else (Slot.BASE_COLOR,)
        maps = [(ours, drawn.declared_maps.get(slot)) for slot in slots if (ours := own.map(slot))]
        if any(theirs is None for _, theirs in maps):
            yield Cause.LOST_TEXTURE
        if any(theirs and _layout(ours) != _layout(theirs) for ours, theirs in maps):
            yield Cause.TEXTURE_COORDINATES


def _paint(material: Material) -> object:
    texture = material.declared_maps.get(Slot.BASE_COLOR)
    return material.base_color[:3], texture and texture.picture


def _layout(texture: TextureMap) -> object:
    return texture.uv_set, texture.uv_transform
