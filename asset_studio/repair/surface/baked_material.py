"""The material that a bake leaves, and its pictures."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.gltf.material import AlphaMode, Material, Sampler, Slot
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json, declare
from asset_studio.repair.gltf.textures import add_texture
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.surface.atlas import Maps
from asset_studio.repair.surface.backing import back_clear_texels
from asset_studio.repair.surface.sheets import MaterialSheet
from asset_studio.repair.surface.texels import add_glow, baked_map
from asset_studio.targets.traits import Traits

UNLIT, STRENGTH = "KHR_materials_unlit", "KHR_materials_emissive_strength"


class BakedMaterial:
    """One look for all sheets. Parts with another alpha mode or two sides get copies of it."""

    def __init__(self, sheets: Sequence[MaterialSheet], traits: Traits, moves_glow: bool) -> None:
        self._sheets, self._traits, self._moves_glow = sheets, traits, moves_glow
        self._materials = [sheet.material for sheet in sheets]
        self._glow = 1.0 if moves_glow else max(1.0, *(max(each.emissive) for each in self._materials))
        self._factor = np.ones(3) if moves_glow else _shared_factor(self._materials)
        self._entry: Json = {}
        self._copies: dict[object, int] = {}
        unlit = sum(sheet.areas.sum() for sheet in sheets if sheet.material.unlit)
        self.unlit = all(each.unlit for each in self._materials) or bool(
            unlit > sum(sheet.areas.sum() for sheet in sheets) / 2
        )
        """Where the engine draws one material, what covers most decides."""

    @property
    def tints_texels(self) -> bool:
        mapped = (each for each in self._materials if Slot.BASE_COLOR in each.declared_maps)
        return any(not np.allclose(each.base_color[:3], self._factor, 0, 0.002) for each in mapped)

    def paint(self, draft: Draft, painter: Callable[[Slot, Maps], Pixels], sampler: Sampler) -> None:
        keys = ("magFilter", "minFilter", "wrapS", "wrapT")
        values = (sampler.mag_filter, sampler.min_filter, sampler.wrap_s, sampler.wrap_t)
        index = draft.append("samplers", dict(zip(keys, values, strict=True)))

        def stored(slot: Slot, pixels: Pixels | None = None) -> Json:
            png = to_png(painter(slot, self._map) if pixels is None else pixels)
            return {"index": add_texture(draft, png, f"baked {slot.replace('_', ' ')}", index)}

        mapped = {slot for each in self._materials for slot in each.declared_maps}
        surfaces = {(each.metallic, each.roughness) for each in self._materials}
        varies = len(surfaces) > 1 or (self._moves_glow and any(metallic for metallic, _ in surfaces))
        base, surface = painter(Slot.BASE_COLOR, self._map), None
        if varies or Slot.METALLIC_ROUGHNESS in mapped:
            surface = painter(Slot.METALLIC_ROUGHNESS, self._map)
        if self._moves_glow:
            add_glow(base, painter(Slot.EMISSIVE, self._map), surface)
        pbr: Json = {"baseColorTexture": stored(Slot.BASE_COLOR, base)}
        if (self._factor < 1).any():
            pbr["baseColorFactor"] = [*self._factor.tolist(), 1]
        self._entry = {"pbrMetallicRoughness": pbr}
        if surface is None:
            pbr["metallicFactor"], pbr["roughnessFactor"] = surfaces.pop()
        else:
            if Slot.OCCLUSION in mapped:  # glTF leaves the red channel free for it, which saves a picture
                surface[..., 0] = painter(Slot.OCCLUSION, self._map)[..., 0]
            pbr["metallicRoughnessTexture"] = stored(Slot.METALLIC_ROUGHNESS, surface)
        if Slot.OCCLUSION in mapped:
            self._entry["occlusionTexture"] = dict(
                pbr.get("metallicRoughnessTexture") or stored(Slot.OCCLUSION)
            )
        if Slot.NORMAL in mapped:
            self._entry["normalTexture"] = stored(Slot.NORMAL)
        if not self._moves_glow and any(any(each.emissive) for each in self._materials):
            self._entry |= {"emissiveTexture": stored(Slot.EMISSIVE), "emissiveFactor": [1, 1, 1]}

    def index_for(self, draft: Draft, old: Material) -> int:
        flags: Json = {"doubleSided": True} if old.double_sided else {}
        if old.alpha_mode is not AlphaMode.OPAQUE:
            flags["alphaMode"] = str(old.alpha_mode)
        if old.alpha_mode is AlphaMode.MASK:
            flags["alphaCutoff"] = old.alpha_cutoff
        if self.unlit if self._traits.draws_one_material else old.unlit:
            flags["extensions"] = {declare(draft.json, UNLIT): {}}
        elif self._glow > 1:
            flags["extensions"] = {declare(draft.json, STRENGTH): {"emissiveStrength": self._glow}}
        if (key := repr(flags)) not in self._copies:
            taken = {each.get("name") for each in draft.all("materials")}
            name = f"Baked {len(draft.all('materials'))}" if "Baked" in taken else "Baked"
            self._copies[key] = draft.append("materials", {"name": name} | copy.deepcopy(self._entry) | flags)
        return self._copies[key]

    def _map(self, sheet: MaterialSheet, slot: Slot) -> Pixels:
        red, green, blue = (sheet.material.base_color[:3] / self._factor).tolist()
        material = replace(sheet.material, base_color=(red, green, blue, sheet.material.base_color[3]))
        pixels = baked_map(material, slot, self._glow)
        if slot is Slot.BASE_COLOR and not self._traits.draws_transparency:
            back_clear_texels(pixels, sheet, self._sheets)
        return pixels


def _shared_factor(materials: Sequence[Material]) -> Floats:
    """A base colour that all textures are multiplied by stays a factor, so that their texels stay too."""
    factors = {each.base_color[:3] for each in materials if Slot.BASE_COLOR in each.declared_maps}
    shared = np.array(factors.pop() if len(factors) == 1 else (1.0, 1.0, 1.0))
    fits = (shared > 0).all() and all((each.base_color[:3] <= shared).all() for each in materials)
    return shared.clip(max=1) if fits else np.ones(3)
