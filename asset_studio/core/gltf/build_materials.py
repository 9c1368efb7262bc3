"""A file's materials. Their pictures' bytes are read now, and decoded on first use."""

import math
from dataclasses import replace

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.build_layers import NO_LAYERS, build_layers
from asset_studio.core.gltf.container import is_data_uri
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.material import (
    CLAMP,
    LINEAR,
    LINEAR_MIPMAP_LINEAR,
    MIRROR,
    NEAREST,
    REPEAT,
    AlphaMode,
    BasisPicture,
    Material,
    Picture,
    Sampler,
    Slot,
    TextureMap,
)
from asset_studio.core.gltf.schema import invalid, pick
from asset_studio.core.gltf.specular_glossiness import ConvertedPicture, to_metallic_roughness

_MIN_FILTERS = (NEAREST, LINEAR, 9984, 9985, 9986, LINEAR_MIPMAP_LINEAR)


class MaterialBuilder:
    """Builds each material and picture once, when a primitive first names it.

    Without `layers`, the extensions that `Layers` holds are left out, and so are their maps.
    """

    def __init__(self, document: Document, *, layers: bool = True) -> None:
        self._document = document
        self._layers = layers
        self._materials: dict[int | None, Material] = {None: Material()}
        self._pictures: dict[int, Picture] = {}

    def get(self, index: int | None) -> Material:
        if index is not None and index not in self._materials:
            self._materials[index] = self._build(index)
        return self._materials[index]

    def _build(self, index: int) -> Material:
        stored = pick(self._document.gltf.materials, index, "material")
        pbr, older = stored.pbr_metallic_roughness, stored.extensions.specular_glossiness
        infos = {
            Slot.BASE_COLOR: older.diffuse_texture if older else pbr.base_color_texture,
            Slot.METALLIC_ROUGHNESS: older.specular_glossiness_texture
            if older
            else pbr.metallic_roughness_texture,
            Slot.NORMAL: stored.normal_texture,
            Slot.OCCLUSION: stored.occlusion_texture,
            Slot.EMISSIVE: stored.emissive_texture,
        }
        layered = self._layers and stored.extensions.unlit is None
        layers, layer_infos = build_layers(stored.extensions) if layered else (NO_LAYERS, {})
        red, green, blue = (
            part * stored.extensions.emissive.emissive_strength for part in stored.emissive_factor
        )
        material = Material(
            name=stored.name,
            base_color=pbr.base_color_factor,
            metallic=min(max(pbr.metallic_factor, 0), 1),
            roughness=min(max(pbr.roughness_factor, 0), 1),
            emissive=(red, green, blue),
            normal_scale=stored.normal_texture.scale if stored.normal_texture else 1.0,
            occlusion_strength=stored.occlusion_texture.strength if stored.occlusion_texture else 1.0,
            alpha_mode=AlphaMode.__members__.get(stored.alpha_mode, AlphaMode.OPAQUE),
            alpha_cutoff=stored.alpha_cutoff,
            double_sided=stored.double_sided,
            unlit=stored.extensions.unlit is not None,
            declared_maps={slot: self._map(info) for slot, info in (infos | layer_infos).items() if info},
            layers=layers,
            index=index,
            from_specular_glossiness=bool(older),
        )
        return _converted(material, older) if older else material

    def _map(self, info: schema.TextureInfo) -> TextureMap:
        gltf = self._document.gltf
        try:
            texture = pick(gltf.textures, info.index, "texture")
            picture = self._picture(texture)
        except AssetError as error:
            return TextureMap(Picture(f"texture {info.index}", error))
        # Some exporters name a sampler that they never write. Viewers take the default.
        named = texture.sampler is not None and 0 <= texture.sampler < len(gltf.samplers)
        sampler = gltf.samplers[texture.sampler or 0] if named else schema.Sampler()
        transform = info.extensions.transform
        (u, v), angle = transform.scale, transform.rotation if math.isfinite(transform.rotation) else 0.0
        cos, sin = math.cos(angle), math.sin(angle)
        return TextureMap(
            picture,
            _sampler(sampler),
            info.tex_coord if transform.tex_coord is None else transform.tex_coord,
            ((u * cos, v * sin, transform.offset[0]), (-u * sin, v * cos, transform.offset[1])),
        )

    def _picture(self, texture: schema.Texture) -> Picture:
        # An engine with no KTX2 decoder draws the fallback, unless the file forbids that.
        ktx2 = texture.extensions.basisu.source
        required = ktx2 if "KHR_texture_basisu" in self._document.gltf.extensions_required else None
        sources = (required, texture.extensions.webp.source, texture.source, ktx2)
        index = next((source for source in sources if source is not None), None)
        if index is None:
            raise invalid("it has no image in a format that is read")
        if index not in self._pictures:
            image = pick(self._document.gltf.images, index, "image")
            file = image.uri if image.uri and not is_data_uri(image.uri) else ""
            name = image.name or file or f"image {index}"
            try:
                kind = BasisPicture if index == required or index == ktx2 != texture.source else Picture
                self._pictures[index] = kind(name, self._document.image_bytes(index))
            except AssetError as error:
                self._pictures[index] = Picture(name, error)
        return self._pictures[index]


def _sampler(stored: schema.Sampler) -> Sampler:
    return Sampler(
        NEAREST if stored.mag_filter == NEAREST else LINEAR,
        stored.min_filter if stored.min_filter in _MIN_FILTERS else LINEAR_MIPMAP_LINEAR,
        stored.wrap_s if stored.wrap_s in (CLAMP, MIRROR) else REPEAT,
        stored.wrap_t if stored.wrap_t in (CLAMP, MIRROR) else REPEAT,
    )


def _converted(material: Material, older: schema.SpecularGlossiness) -> Material:
    """`material` holds the diffuse and specular-glossiness maps in the two slots that replace them."""
    maps = dict(material.declared_maps)
    diffuse, specular = maps.get(Slot.BASE_COLOR), maps.get(Slot.METALLIC_ROUGHNESS)
    if specular is None:
        base, metallic, roughness = to_metallic_roughness(
            older.diffuse_factor, older.specular_factor, older.glossiness_factor
        )
        return replace(
            material, base_color=tuple(base.tolist()), metallic=float(metallic), roughness=float(roughness)
        )
    for slot, place in ((Slot.BASE_COLOR, diffuse or specular), (Slot.METALLIC_ROUGHNESS, specular)):
        source = diffuse.picture if diffuse else None
        maps[slot] = replace(place, picture=ConvertedPicture(older, source, specular.picture, base=slot.srgb))
    return replace(material, base_color=(1.0, 1.0, 1.0, 1.0), metallic=1.0, roughness=1.0, declared_maps=maps)
