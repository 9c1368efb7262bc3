"""What a bake takes from each part: its material as authored, less what cannot be kept."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.build_materials import MaterialBuilder
from asset_studio.core.gltf.material import AlphaMode, Material, Slot
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.surface.sheets import BakedPart, lie_alike, look_of, points_at_rest, sampled_at
from asset_studio.targets.traits import Traits

_WHITE = 0.998  # a vertex colour above this changes no 8-bit texel by more than a step
_FAINT = 0.0005  # and neither does a glow below this
_ALWAYS_DRAWN = (Slot.BASE_COLOR, Slot.METALLIC_ROUGHNESS)


class AuthoredParts:
    """A draft's drawn triangles, and their materials."""

    def __init__(self, draft: Draft, traits: Traits) -> None:
        decoded = MaterialBuilder(draft.document, layers=False)
        # The engine's own surface, in glTF's white, so that vertex colours show as they were painted.
        plain = replace(traits.default_material, base_color=Material().base_color)
        parts = triangle_parts(draft)
        self.traits = traits
        self.parts = [
            BakedPart(part, len(nodes), plain if index is None else decoded.get(index), points)
            for (part, nodes), points in zip(parts, points_at_rest(draft, parts), strict=True)
            for index in [part.entry.get("material")]
        ]


@dataclass
class BakeInput:
    """The parts as one bake sees them. Only a `thorough` one takes in glow and the colours that blend."""

    authored: AuthoredParts
    thorough: bool
    unreadable: dict[str, None] = field(default_factory=dict)
    """The names of pictures."""
    stray: dict[str, None] = field(default_factory=dict)
    """The names of materials that lose a map which the engine does not draw."""

    def __post_init__(self) -> None:
        parts = [each for each in self.authored.parts if len(each.part.triangles)]
        self._bakes_all_colors = self.thorough and self.authored.traits.draws_one_material
        self.glowing = [each.material for each in parts if self._bakes_all_colors and _glows(each.material)]
        """The materials whose glow moves into the base colour."""
        self.parts = list(map(self._as_baked, parts))

    @property
    def changes_look(self) -> bool:
        """Whether there is more than one look, or one that the engine cannot draw."""
        materials = {each.material for each in self.authored.parts}
        bases = {(each.base_color, each.declared_maps.get(Slot.BASE_COLOR)) for each in materials}
        shaded = (each for each in materials if self.authored.traits.draws_one_material or not each.unlit)
        varied = len(bases) > 1 or len({look_of(each, "alpha_mode", "alpha_cutoff") for each in shaded}) > 1
        colored = any(each.colors is not None for each in self.parts)
        return bool(self.parts) and (varied or colored or bool(self.glowing) or self._misplaces())

    def _misplaces(self) -> bool:
        one_material = self.authored.traits.draws_one_material
        return self.thorough and any(
            not np.allclose(sampled_at(each.part, source), each.part.attributes.get("TEXCOORD_0", 0), 0, 1e-5)
            for each in self.parts
            for slot, source in each.material.declared_maps.items()
            if slot in _ALWAYS_DRAWN or not one_material
        )

    def _as_baked(self, baked: BakedPart) -> BakedPart:
        material = baked.material
        if material.unlit:  # its other maps and factors mean nothing, and metal would turn it black
            maps = {slot: each for slot, each in material.declared_maps.items() if slot in _ALWAYS_DRAWN[:1]}
            material = replace(material, metallic=0, roughness=1, emissive=(0, 0, 0), declared_maps=maps)
        maps = {slot: material.declared_maps[slot] for slot in self._kept_slots(baked.part, material)}
        material = replace(material, declared_maps=maps)
        colors = self._colors(baked.part, material)
        if maps and colors is not None and (colors == colors[0]).all():  # one tint is only a factor
            red, green, blue, alpha = (colors[0] * material.base_color).tolist()
            material, colors = replace(material, base_color=(red, green, blue, alpha)), np.ones_like(colors)
        return replace(baked, material=material, colors=colors)

    def _kept_slots(self, part: DraftPart, material: Material) -> Iterator[Slot]:
        leading = None
        for slot in (*_ALWAYS_DRAWN, Slot.EMISSIVE, Slot.NORMAL, Slot.OCCLUSION):
            source = material.declared_maps.get(slot)
            if source is None or (slot is Slot.EMISSIVE and not any(material.emissive)):
                continue
            if source.picture.error:
                self.unreadable[source.picture.name] = None
                continue
            leading = leading or source
            unseen = self.authored.traits.draws_one_material and slot in (Slot.NORMAL, Slot.OCCLUSION)
            if unseen and not lie_alike(source, leading, sampled_at(part, source), sampled_at(part, leading)):
                self.stray[material.name or "unnamed"] = None
            else:
                yield slot

    def _colors(self, part: DraftPart, material: Material) -> Floats | None:
        if (stored := part.attributes.get("COLOR_0")) is None:
            return None
        colors = np.nan_to_num(np.c_[stored, np.ones(part.count)][:, :4], nan=1).clip(0, 1).astype(np.float32)
        if material.alpha_mode is AlphaMode.OPAQUE:
            colors[:, 3] = 1
        corners = colors[part.triangles]
        is_flat = not material.declared_maps and (corners == corners[:, :1]).all()
        return colors if (is_flat or self._bakes_all_colors) and corners.min() < _WHITE else None


def _glows(material: Material) -> bool:
    return not material.unlit and max(material.emissive) > _FAINT
