"""The textures and images of a draft."""

from collections.abc import Iterator

from asset_studio.core.gltf.container import is_data_uri
from asset_studio.core.gltf.material import AlphaMode, Slot, map_content
from asset_studio.core.resizing import PixelContent
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import (
    OTHER_IMAGE_FORMATS,
    Json,
    drop_extension,
    extension,
    texture_slots,
)

PNG = "image/png"
_SIGNATURES = {b"\x89PNG": PNG, b"\xff\xd8": "image/jpeg", b"RIFF": "image/webp", b"\xabKTX": "image/ktx2"}


def mime_type(data: bytes) -> str | None:
    return next((mime for start, mime in _SIGNATURES.items() if data.startswith(start)), None)


def core_maps(material: Json) -> Iterator[Json]:
    """The texture infos that glTF itself defines, which are those that engines read. Base colour is first."""
    return iter(_maps_by_slot(material).values())


def _maps_by_slot(material: Json) -> dict[Slot, Json]:
    pbr = material.get("pbrMetallicRoughness") or {}
    infos = {
        Slot.BASE_COLOR: pbr.get("baseColorTexture"),
        Slot.METALLIC_ROUGHNESS: pbr.get("metallicRoughnessTexture"),
        **{slot: material.get(f"{slot}Texture") for slot in (Slot.NORMAL, Slot.EMISSIVE, Slot.OCCLUSION)},
    }
    return {slot: info for slot, info in infos.items() if info is not None}


def _layer_maps(draft: Draft, material: Json) -> dict[Slot, Json]:
    """Those of a material's `Layers` that name a texture. A slot's name is its key's, less the case."""
    slots = {f"{slot.replace('_', '')}texture": slot for slot in Slot}
    return {
        slots[key.lower()]: holder[key]
        for holder, key in texture_slots(material.get("extensions") or {})
        if key.lower() in slots and holder[key].get("index") in range(len(draft.all("textures")))
    }


def image_of(texture: Json) -> int | None:
    holders = (texture, *(extension(texture, name) for name in OTHER_IMAGE_FORMATS))
    return next((holder["source"] for holder in holders if holder.get("source") is not None), None)


def drawn_images(draft: Draft, layers: bool = False) -> list[int]:
    """With `layers`, also those of a clear coat and the like, which not every engine reads."""
    materials = draft.drawn_materials().values()
    infos = [info for material in materials for info in core_maps(material)]
    infos += (info for material in materials if layers for info in _layer_maps(draft, material).values())
    images = (image_of(draft.json["textures"][info.get("index") or 0]) for info in infos)
    return list(dict.fromkeys(image for image in images if image is not None))


def image_content(draft: Draft, index: int) -> PixelContent:
    """Plain data, for one that is not among the `drawn_images`."""
    contents = (
        map_content(slot, AlphaMode.__members__.get(str(material.get("alphaMode")), AlphaMode.OPAQUE))
        for material in draft.drawn_materials().values()
        for slot, info in (*_maps_by_slot(material).items(), *_layer_maps(draft, material).items())
        if image_of(draft.json["textures"][info.get("index") or 0]) == index
    )
    return min(contents, default=PixelContent.DATA)


def image_name(draft: Draft, index: int) -> str:
    image = draft.json["images"][index]
    uri = image.get("uri") or "data:"
    return str(image.get("name") or f"image {index}") if is_data_uri(uri) else str(uri)


def store_image(draft: Draft, index: int, data: bytes) -> None:
    image = draft.json["images"][index]
    image.pop("uri", None)
    image["bufferView"] = draft.add_view(data)
    image["mimeType"] = mime_type(data) or image.get("mimeType") or PNG
    if image["mimeType"] == PNG:
        for texture in draft.all("textures"):
            for name in OTHER_IMAGE_FORMATS:
                if extension(texture, name).get("source") == index:
                    texture["source"] = index
                    drop_extension(texture, name)


def add_texture(draft: Draft, png: bytes, name: str, sampler: int | None) -> int:
    image = draft.append("images", {"name": name, "mimeType": PNG, "bufferView": draft.add_view(png)})
    return draft.append("textures", {"source": image} | ({} if sampler is None else {"sampler": sampler}))
