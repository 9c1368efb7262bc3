"""Several materials to one: flat colours become a palette, and textures the tiles of an atlas."""

import dataclasses
import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.gltf.build_materials import MaterialBuilder
from asset_studio.core.gltf.material import (
    CLAMP,
    MIRROR,
    NEAREST,
    AlphaMode,
    Material,
    Slot,
    TextureMap,
    map_content,
)
from asset_studio.core.text import listing, plural
from asset_studio.repair.geometry.grouping import distinct_rows
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.gltf.references import Json, declare
from asset_studio.repair.gltf.textures import add_texture
from asset_studio.repair.gltf.variants import drop_variants, release_unused_textures
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.surface.atlas import Atlas
from asset_studio.repair.surface.texels import baked_flat, baked_map
from asset_studio.repair.work import Done, Work, cannot

_SWATCH = 4  # pixels a side
_UV_SLACK = 0.01
_UNLIT, _STRENGTH = "KHR_materials_unlit", "KHR_materials_emissive_strength"


_Swatch = tuple[Material, tuple[float, ...]]
"""A material with no texture, and a vertex colour on it."""


def bake_materials(work: Work) -> Done | None:
    draft = work.draft
    decoded, plain = MaterialBuilder(draft.document, layers=False), work.target.traits.default_material
    parts = {
        part: plain if part.entry.get("material") is None else decoded.get(part.entry["material"])
        for part, _ in triangle_parts(draft)
    }
    count = len(set(parts.values()))
    # Materials that differ only in name share a tile.
    looks = {_look(material): material for material in reversed(parts.values())}
    parts = {part: looks[_look(material)] for part, material in parts.items()}
    materials = list(dict.fromkeys(parts.values()))
    colored = [part for part in parts if (part.attributes.get("COLOR_0", np.ones(1)) < 1).any()]
    swatches: dict[_Swatch, int] = {}
    flats = {
        part: _take_swatches(part, material, swatches)
        for part, material in parts.items()
        if not material.declared_maps
    }
    if any("COLOR_0" in part.attributes for part in colored):
        cause = "some vertex colours blend across a triangle or tint a texture, so no palette can hold them"
        work.problems.append(cannot(cause, "In Blender, bake them to a texture."))
    if count < 2 and all("COLOR_0" in part.attributes for part in colored):
        return None
    _require_bakeable(materials)

    textured = [material for material in materials if material.declared_maps]
    sizes = [_tile_size(material) for material in textured]
    across = math.ceil(len(swatches) ** 0.5)
    atlas = Atlas.fitting(sizes + [(across * _SWATCH,) * 2] * bool(flats))
    for part, material in parts.items():
        if material.declared_maps:
            _set_uvs(part, atlas.uvs(textured.index(material), _uvs_in_tile(part, material)))
    for part, numbers in flats.items():
        row, column = np.divmod(numbers, across)
        _set_uvs(part, atlas.uvs(len(textured), (np.c_[column, row] + 0.5) / across))

    variants = drop_variants(draft, (part.entry for part in parts))  # their maps need the old UVs
    losses = (
        *_losses(draft, materials, sizes, atlas),
        *[f"the variants {listing(variants)}"] * bool(variants),
    )
    baked = draft.append("materials", _one_material(draft, materials, list(swatches), atlas, across))
    for part in parts:
        part.entry["material"] = baked
        part.write(draft)
    release_unused_textures(draft)
    form = (
        f"a {atlas.size[0]} × {atlas.size[1]} atlas"
        if textured
        else f"a palette of {plural(len(swatches), 'colour')}"
    )
    return Done(f"Baked {plural(count, 'material')} into one, with {form}.", losses)


def _look(material: Material) -> tuple[object, ...]:
    fields = (getattr(material, each.name) for each in dataclasses.fields(material) if each.name != "name")
    return tuple(tuple(value.items()) if isinstance(value, dict) else value for value in fields)


def _take_swatches(part: DraftPart, material: Material, swatches: dict[_Swatch, int]) -> Ints:
    """Each vertex's swatch. Vertex colours move into them if each triangle has just one, as a voxel's has."""
    tints = np.ones((1, 4))
    tint_of: Ints = np.zeros(part.count, np.intp)
    if (colors := part.attributes.get("COLOR_0")) is not None and "COLOR_1" not in part.attributes:
        colors = np.c_[colors, np.ones(part.count)][:, :4]
        firsts, kinds = distinct_rows(colors)
        if (np.ptp(kinds[part.triangles], axis=1) == 0).all():
            part.remove("COLOR_0")
            tints, tint_of = colors[firsts], kinds
    numbers = [swatches.setdefault((material, tuple(tint)), len(swatches)) for tint in tints.tolist()]
    return np.array(numbers)[tint_of]


def _named(materials: list[Material]) -> str:
    return listing(material.name or "unnamed" for material in materials)


def _require_bakeable(materials: list[Material]) -> None:
    blended = [material for material in materials if material.alpha_mode is AlphaMode.BLEND]
    if 0 < len(blended) < len(materials):
        cause = f"mixed alpha prevents one material: {_named(blended)} is see-through, and the rest are not"
        raise cannot(
            cause, "In Blender, export the see-through parts as their own file, or make them opaque."
        )
    for material in materials:
        for each in material.declared_maps.values():
            if error := each.picture.error:
                raise cannot(f'the texture "{each.picture.name}" cannot be read: {error.cause}', error.remedy)
        if len({(each.uv_set, each.uv_transform) for each in material.declared_maps.values()}) > 1:
            cause = f"the maps of {_named([material])} use different coordinates"
            raise cannot(cause, "In Blender, bake its textures to one UV map.")


def _leading_map(material: Material) -> TextureMap:
    return next(iter(material.declared_maps.values()))


def _tile_size(material: Material) -> tuple[int, int]:
    images = [image for each in material.declared_maps.values() if (image := each.picture.image)]
    return max(image.width for image in images), max(image.height for image in images)


def _uvs_in_tile(part: DraftPart, material: Material) -> Floats:
    source = _leading_map(material)
    stored = part.attributes.get(f"TEXCOORD_{source.uv_set}", np.zeros((part.count, 2)))
    uvs = np.c_[stored, np.ones(part.count)] @ np.array(source.uv_transform).T
    used = uvs[np.unique(part.triangles)] if len(part.triangles) else uvs
    wraps = np.array([source.sampler.wrap_s, source.sampler.wrap_t])
    # A part may lie in any one repeat of its texture.
    repeat = np.where(wraps == CLAMP, 0, np.floor((used.min(axis=0) + used.max(axis=0)) / 2))
    if np.abs(used - repeat - 0.5).max() > 0.5 + _UV_SLACK:
        cause = f"tiled UVs prevent an atlas: those of {_named([material])} run past the edge of its texture"
        raise cannot(
            cause, "In Blender, bake it to a UV map that does not tile, or export it as its own file."
        )
    inside: Floats = (uvs - repeat).clip(0, 1)
    mirrored = (wraps == MIRROR) & (repeat % 2 == 1)
    inside[:, mirrored] = 1 - inside[:, mirrored]
    return inside


def _set_uvs(part: DraftPart, uvs: Floats) -> None:
    part.remove("TEXCOORD_0")
    part.attributes["TEXCOORD_0"] = uvs


def _one_material(
    draft: Draft, materials: list[Material], swatches: list[_Swatch], atlas: Atlas, across: int
) -> Json:
    textured = [material for material in materials if material.declared_maps]
    glow = max(1.0, *(max(material.emissive) for material in materials))
    like = _leading_map(textured[0]).sampler if textured else None
    filters = {
        "magFilter": like.mag_filter if like else NEAREST,
        "minFilter": like.min_filter if like else NEAREST,
    }
    sampler = draft.append("samplers", filters | {"wrapS": CLAMP, "wrapT": CLAMP})

    def layer(slot: Slot) -> Json:
        tiles = [baked_map(material, slot, glow) for material in textured]
        if swatches:
            runs = groupby(swatches, lambda swatch: swatch[0])
            texels = [
                baked_flat(material, slot, glow, np.array([tint for _, tint in run]))
                for material, run in runs
            ]
            tiles.append(_palette(np.vstack(texels), across))
        name = f"baked {slot.replace('_', ' ')}"
        # The tile of an opaque material has alpha 1 throughout, so weighting by it changes nothing.
        pixels = atlas.paint(tiles, map_content(slot, AlphaMode.BLEND))
        return {"index": add_texture(draft, to_png(pixels), name, sampler)}

    mapped = {slot for material in materials for slot in material.declared_maps}
    pbr: Json = {"baseColorTexture": layer(Slot.BASE_COLOR)}
    if Slot.METALLIC_ROUGHNESS in mapped or len({(each.metallic, each.roughness) for each in materials}) > 1:
        pbr["metallicRoughnessTexture"] = layer(Slot.METALLIC_ROUGHNESS)
    else:
        pbr |= {"metallicFactor": materials[0].metallic, "roughnessFactor": materials[0].roughness}
    entry: Json = {"name": "Baked", "pbrMetallicRoughness": pbr}
    entry |= {f"{slot}Texture": layer(slot) for slot in (Slot.NORMAL, Slot.OCCLUSION) if slot in mapped}
    if any(any(material.emissive) for material in materials):
        entry |= {"emissiveTexture": layer(Slot.EMISSIVE), "emissiveFactor": [1, 1, 1]}
    if modes := {material.alpha_mode for material in materials} - {AlphaMode.OPAQUE}:
        entry["alphaMode"] = str(modes.pop())
    if any(material.double_sided for material in materials):
        entry["doubleSided"] = True
    if all(material.unlit for material in materials):
        entry["extensions"] = {declare(draft.json, _UNLIT): {}}
    elif glow > 1:
        entry["extensions"] = {declare(draft.json, _STRENGTH): {"emissiveStrength": glow}}
    return entry


def _palette(texels: Pixels, across: int) -> Pixels:
    grid = np.pad(texels, ((0, across * across - len(texels)), (0, 0)), "edge").reshape(across, across, 4)
    return grid.repeat(_SWATCH, axis=0).repeat(_SWATCH, axis=1)


def _losses(
    draft: Draft, materials: list[Material], sizes: list[tuple[int, int]], atlas: Atlas
) -> Iterator[str]:
    if 0 < len(unlit := [material for material in materials if material.unlit]) < len(materials):
        yield f"the unlit flag of {_named(unlit)}"
    kept = (_UNLIT, _STRENGTH, "KHR_materials_pbrSpecularGlossiness")
    used = (name for each in draft.drawn_materials().values() for name in each.get("extensions") or ())
    if extensions := [name for name in used if name not in kept]:
        yield f"the look that {listing(extensions)} gave"
    if any(size != place[2:] for size, place in zip(sizes, atlas.places, strict=False)):
        yield "the fine detail of the largest textures, which were scaled down to fit"
