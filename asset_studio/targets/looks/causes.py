"""Finds why each differing ray differs, from the two models alone, so it holds for any engine."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from asset_studio.core.appearance.comparison import Comparison, differing_rays
from asset_studio.core.appearance.raster import Crossings
from asset_studio.core.appearance.sight import NOTHING, Sight, only_glows
from asset_studio.core.appearance.soup import Soup, may_show_through
from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.gltf.material import AlphaMode, Material, Slot
from asset_studio.core.gltf.model import Model, Node, SceneGraph
from asset_studio.targets.looks.report import Cause

Tally = Counter[tuple[Cause, str]]
"""Rays, by cause and by the name of the material or part. The name is empty where there is none."""

_SAME_PLACE = 1e-3  # of the model's size
_CLEAR = 0.1
_LEAST_CLEAR_SHARE = 0.25
_TINTED = 0.95


def blame(comparison: Comparison, authored: Model, drawn: Model) -> Tally:
    """Each differing ray counts once: for its shape first, then for what hides it, then for its colour."""
    tally: Tally = Counter()
    sight, rays = comparison.reference, comparison.differing
    for cause, model, concerns in _reshaped(authored, drawn):
        if not len(rays):
            break
        before, sight = sight, Sight(Soup(model), sight.views)
        changed = differing_rays(before, sight, rays)
        rays = np.setdiff1d(rays, changed, assume_unique=True)
        tally += _by_part(cause, (before, sight), changed, concerns)
    return tally + _Surfaces(sight, comparison.other, rays).tally()


def _reshaped(model: Model, drawn: Model) -> Iterator[tuple[Cause, Model, Callable[[Node], bool]]]:
    """The authored model, as it loses one by one the things that the engine's view lacks."""
    if model.hidden_meshes and not drawn.hidden_meshes:
        hidden = {node.index for node in model.hidden_meshes}
        model = _with_nodes(model, lambda node: replace(node, hidden=False))
        yield Cause.HIDDEN, model, lambda node: node.index in hidden
    copied = {node.index for node in model.scene.walk() if node.instances}
    if copied and not any(node.instances for node in drawn.scene.walk()):
        model = _with_nodes(model, lambda node: replace(node, instances=None))
        yield Cause.INSTANCES, model, lambda node: node.index in copied
    shaped = {node.index for node, _ in model.parts if any(node.morph_weights)}
    if shaped and not any(part.morphs for _, part in drawn.parts):
        model = _with_nodes(model, lambda node: replace(node, morph_weights=()))
        yield Cause.MORPHS, model, lambda node: node.index in shaped
    if model.skins and drawn.stored_bind_pose and not model.stored_bind_pose:
        yield Cause.POSE, replace(model, stored_bind_pose=True), lambda node: node.skin is not None


def _with_nodes(model: Model, change: Callable[[Node], Node]) -> Model:
    nodes: dict[int, Node] = {}
    for node in reversed(list(model.scene.walk())):
        nodes[node.index] = replace(change(node), children=tuple(nodes[each.index] for each in node.children))
    scene = SceneGraph(model.scene.name, tuple(nodes[root.index] for root in model.scene.children))
    return replace(
        model, scene=scene, all_nodes=tuple(nodes.get(each.index, each) for each in model.all_nodes)
    )


def _by_part(
    cause: Cause, sights: tuple[Sight, Sight], rays: Ints, concerns: Callable[[Node], bool]
) -> Tally:
    tally: Tally = Counter()
    for sight in sights:
        nodes = [node for node, _ in sight.soup.parts]
        parts = np.append(sight.soup.part_of, NOTHING)[sight.first(rays).triangles]
        named = np.array([*map(concerns, nodes), False])[parts]
        for part, count in zip(*np.unique(parts[named], return_counts=True), strict=True):
            tally[cause, nodes[part].label] += int(count)
        rays = rays[~named]
    tally[cause, ""] += len(rays)
    return tally


class _Surfaces:
    """Sorts the rays on which two models of one shape differ."""

    def __init__(self, authored: Sight, drawn: Sight, rays: Ints) -> None:
        self._authored, self._drawn, self._rays = authored, drawn, rays
        self._tally: Tally = Counter()

    def tally(self) -> Tally:
        if len(self._authored.soup.part_of):
            self._culled()
            self._filled_in()
            self._recoloured()
        self._tally[Cause.OTHER, ""] += len(self._rays)
        return +self._tally

    def _culled(self) -> None:
        ours, theirs = self._authored.first(self._rays), self._drawn.first(self._rays, with_holes=True)
        gone = (ours.triangles != NOTHING) & (theirs.depths > ours.depths + _SAME_PLACE / 10)
        self._count(Cause.BACK_FACES, ours, gone & self._authored.from_behind(ours))

    def _filled_in(self) -> None:
        soup, drawn = self._authored.soup, self._drawn.soup
        ours = self._authored.first(self._rays, with_holes=True)
        theirs = self._drawn.first(self._rays, with_holes=True)
        ours = ours.only((ours.triangles != NOTHING) & (theirs.triangles != NOTHING))
        shades = self._authored.spots(ours.rays, ours.triangles).shades()
        met = theirs.triangles[np.isin(self._rays, ours.rays)]
        kept = np.array([may_show_through(each) for each in drawn.materials], bool)[drawn.material_of[met]]
        filled = (shades.transmission > _CLEAR) | ((shades.alpha < 1 - _CLEAR) & ~kept)
        numbers, count = soup.material_of[ours.triangles], len(soup.materials)
        clear = np.bincount(numbers[filled & (shades.alpha < _CLEAR)], minlength=count)
        outlined = clear >= _LEAST_CLEAR_SHARE * np.bincount(numbers[filled], minlength=count)
        cut = np.array([_is_cut_out(*each) for each in zip(soup.materials, outlined, strict=True)])[numbers]
        self._count(Cause.CUT_OUTS, ours, filled & cut)
        self._count(Cause.GLASS, ours, filled & ~cut)
        # What is left behind glass that the engine does draw is a lost back, or a wrong colour.
        behind = Crossings(self._rays, self._authored.solid[self._rays], self._authored.depths[self._rays])
        gone = (behind.triangles != NOTHING) & (self._drawn.depths[self._rays] > behind.depths + _SAME_PLACE)
        self._count(Cause.BACK_FACES, behind, gone & self._authored.from_behind(behind))

    def _recoloured(self) -> None:
        ours, theirs = self._authored.first(self._rays), self._drawn.first(self._rays)
        both = (ours.triangles != NOTHING) & (theirs.triangles != NOTHING)
        ours, theirs = ours.only(both), theirs.only(both)
        materials, drawn = self._authored.soup.materials, self._drawn.soup.materials
        our_spots = self._authored.spots(ours.rays, ours.triangles)
        glows, tints = only_glows(our_spots.shades()), our_spots.tints()
        lost_tint = tints is not None and self._drawn.soup.tints is None
        tinted = tints[:3].min(axis=0) < _TINTED if tints is not None and lost_tint else np.zeros_like(glows)
        pairs = self._authored.soup.material_of[ours.triangles] * len(drawn)
        pairs += self._drawn.soup.material_of[theirs.triangles]
        by_index = {each.index: each for each in materials}
        kinds, which = np.unique(pairs * 4 + glows * 2 + tinted, return_inverse=True)
        causes = []
        for kind in kinds.tolist():
            own, used = materials[kind // 4 // len(drawn)], drawn[kind // 4 % len(drawn)]
            causes.append(
                _color_cause(own, used, by_index.get(used.index, own), bool(kind & 2), bool(kind & 1))
            )
        for cause in dict.fromkeys(causes):
            self._count(cause, ours, np.array([each is cause for each in causes])[which])

    def _count(self, cause: Cause, crossings: Crossings, which: AnyArray) -> None:
        crossings, soup = crossings.only(which), self._authored.soup
        for number, count in zip(
            *np.unique(soup.part_of[crossings.triangles], return_counts=True), strict=True
        ):
            node, part = soup.parts[number]
            by_part = cause in (Cause.BACK_FACES, Cause.VERTEX_COLORS) or part.material.index is None
            name = node.label if by_part else part.material.name or f"material {part.material.index}"
            self._tally[cause, name] += int(count)
        self._rays = np.setdiff1d(self._rays, crossings.rays, assume_unique=True)


def _is_cut_out(material: Material, outlined: bool) -> bool:
    """A blended material is a cut-out if its texture leaves much of it quite clear."""
    if material.layers.transmission:
        return False
    textured = material.map(Slot.BASE_COLOR) is not None and material.base_color[3] > _CLEAR
    return material.alpha_mode is AlphaMode.MASK or (textured and outlined)


def _color_cause(own: Material, drawn: Material, source: Material, glows: bool, tinted: bool) -> Cause:
    """`source` is the authored material from which the engine made `drawn`."""
    texture, kept = own.map(Slot.BASE_COLOR), drawn.map(Slot.BASE_COLOR)
    if glows and not any(drawn.emissive):
        return Cause.GLOW
    if own.from_specular_glossiness and not drawn.from_specular_glossiness:
        return Cause.SPECULAR_GLOSSINESS
    if _paint(own) != _paint(source) or source.from_specular_glossiness != own.from_specular_glossiness:
        return Cause.ONE_MATERIAL
    if (texture and not kept) or (
        own.map(Slot.EMISSIVE) and any(drawn.emissive) and not drawn.map(Slot.EMISSIVE)
    ):
        return Cause.LOST_TEXTURE
    for slot in (Slot.BASE_COLOR, Slot.EMISSIVE):
        ours, theirs = own.map(slot), drawn.map(slot)
        if ours and theirs and (ours.uv_set, ours.uv_transform) != (theirs.uv_set, theirs.uv_transform):
            return Cause.TEXTURE_COORDINATES
    if tinted:
        return Cause.VERTEX_COLORS
    return Cause.OTHER if own is source else Cause.ONE_MATERIAL


def _paint(material: Material) -> object:
    texture = material.map(Slot.BASE_COLOR)
    return material.base_color[:3], texture and texture.picture
