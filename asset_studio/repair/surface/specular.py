"""Specular-glossiness materials to metallic-roughness, exactly as the preview draws them."""

import copy

from asset_studio.core.gltf.build_materials import MaterialBuilder
from asset_studio.core.gltf.material import Material, Slot
from asset_studio.core.images import image_size
from asset_studio.core.text import plural
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import SPECULAR_GLOSSINESS, Json, drop_extension, extension
from asset_studio.repair.gltf.textures import add_texture, image_of
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import redrawing_losses
from asset_studio.repair.work import Done, Work, cannot


def convert_specular(work: Work) -> Done | None:
    draft = work.draft
    decoded = MaterialBuilder(draft.document)
    converted = []
    for index, entry in enumerate(draft.all("materials")):
        if SPECULAR_GLOSSINESS in (entry.get("extensions") or ()):
            pbr = _metallic_roughness(draft, decoded.get(index), extension(entry, SPECULAR_GLOSSINESS))
            old = entry.get("pbrMetallicRoughness") or {}
            entry["pbrMetallicRoughness"] = ({"extras": old["extras"]} if "extras" in old else {}) | pbr
            drop_extension(entry, SPECULAR_GLOSSINESS)
            converted.append(decoded.get(index))
    maps = (each.declared_maps.get(Slot.METALLIC_ROUGHNESS) for each in converted)
    message = f"Converted {plural(len(converted), 'material')} to metallic-roughness."
    return Done(message, redrawing_losses(each.picture for each in maps if each)) if converted else None


def _metallic_roughness(draft: Draft, material: Material, older: Json) -> Json:
    pbr: Json = {
        "baseColorFactor": [min(max(part, 0), 1) for part in material.base_color],
        "metallicFactor": material.metallic,
        "roughnessFactor": material.roughness,
    }
    diffuse, specular = older.get("diffuseTexture"), older.get("specularGlossinessTexture")
    if specular is None:
        return pbr | ({} if diffuse is None else {"baseColorTexture": diffuse})
    # Converting with one of the two missing would bake its absence in for good.
    for info in filter(None, (diffuse, specular)):
        if (image := image_of(draft.json["textures"][info["index"]])) is not None:
            image_size(draft.document.image_bytes(image))
    for key, slot, info in (
        ("baseColorTexture", Slot.BASE_COLOR, diffuse or specular),
        ("metallicRoughnessTexture", Slot.METALLIC_ROUGHNESS, specular),
    ):
        picture = material.declared_maps[slot].picture
        if picture.image is None:
            raise cannot(f'the texture "{picture.name}" does not decode', "Save it again as a PNG.")
        sampler = draft.json["textures"][info["index"]].get("sampler")
        name = f"{material.name} {slot.replace('_', ' ')}".strip()
        pbr[key] = copy.deepcopy(info) | {
            "index": add_texture(draft, to_png(picture.image.pixels), name, sampler)
        }
    return pbr
