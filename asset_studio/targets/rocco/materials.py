"""The materials that the engine draws, and which of their textures it keeps."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import (
    CLAMP,
    LINEAR,
    MIRROR,
    NEAREST,
    REPEAT,
    AlphaMode,
    Material,
    Picture,
    Sampler,
    Slot,
    TextureMap,
)
from asset_studio.core.images import Image, decode_image
from asset_studio.targets.rocco import schema
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.glb import Glb, Refusal
from asset_studio.targets.rocco.parts import LoadedPart
from asset_studio.targets.rocco.png import PngFault, check_png
from asset_studio.targets.rocco.words import Note, Reason

MAX_TEXTURES = 16
MATTE = Material(base_color=(0.8, 0.8, 0.8, 1.0), metallic=0.0)
"""What a part with no material gets."""

_MIPMAP_FILTERS = range(9984, 9988)
_FIRST_SLOTS = (Slot.BASE_COLOR, Slot.METALLIC_ROUGHNESS)


def texture_uses(material: schema.Material) -> dict[Slot, schema.TextureUse]:
    """In the order that they take the engine's texture slots."""
    uses = {
        Slot.BASE_COLOR: material.pbr.base_color_texture,
        Slot.METALLIC_ROUGHNESS: material.pbr.metallic_roughness_texture,
        Slot.EMISSIVE: material.emissive_texture,
        Slot.NORMAL: material.normal_texture,
        Slot.OCCLUSION: material.occlusion_texture,
    }
    return {slot: use for slot, use in uses.items() if use is not None}


class _UnturnedPicture(Picture):
    """A texture as the engine draws it, which reads no EXIF tag."""

    def _decode(self) -> Image:
        return (
            super()._decode() if isinstance(self.data, AssetError) else decode_image(self.data, upright=False)
        )


@dataclass(frozen=True, slots=True)
class _Decoded:
    """A texture that the engine keeps."""

    picture: Picture
    size: int
    contents: str
    """The same for two PNGs of the same rows, however they are compressed or labelled."""


class LoadedMaterials:
    """Works out a mesh's materials as the engine keeps them.

    Raises `Refusal` for a bad texture index. Any other flaw costs a note, and that texture.
    """

    def __init__(self, glb: Glb, parts: Sequence[LoadedPart], dialect: Dialect) -> None:
        self.notes: set[Note] = set()
        self.memory = 0
        self.shared: dict[str, int] = {}
        """The part of `memory` that meshes with equal textures share."""
        self._shares = dialect.shares_textures
        self.outside: dict[str, None] = {}
        """The URIs of pictures that the engine would draw if they were embedded."""
        self.png_faults: dict[str, str] = {}
        self._glb = glb
        self._decoded: dict[int, _Decoded | None] = {}
        self._kept: set[object] = set()
        used = self.used = list(dict.fromkeys(part.primitive.material for part in parts))
        """The file's materials, in the order that the walk meets them. None is a part without one."""
        if dialect.one_material:
            self.drawn = dict.fromkeys(used, self._first_material(used))
        else:
            self.drawn = {index: self._full_material(index) for index in used}
        for part in parts:
            if (
                (source := self.source(part.primitive.material))
                and source.normal_texture
                and not part.tangents
            ):
                self.notes.add(Note.NO_TANGENTS)

    def source(self, index: int | None) -> schema.Material | None:
        return None if index is None else self._glb.gltf.materials[index]

    def traits(self, index: int | None) -> tuple[object, object, object]:
        """What decides whether two parts look alike: the base colour, its texture, and the surface."""
        source, plain = self.source(index), self._plain(index)
        uses = texture_uses(source) if source else {}
        base, surface = (self._identity(uses[slot].index) if slot in uses else None for slot in _FIRST_SLOTS)
        return plain.base_color[:3], base, (plain.metallic, plain.roughness, plain.unlit, surface)

    def _plain(self, index: int | None) -> Material:
        source = self.source(index)
        if source is None:
            return MATTE
        return Material(
            name=source.name or "",
            base_color=source.pbr.base_color_factor,
            metallic=_clamped(source.pbr.metallic_factor),
            roughness=_clamped(source.pbr.roughness_factor),
            unlit=source.extension(schema.UNLIT) is not None,
            index=index,
        )

    def _first_material(self, used: Sequence[int | None]) -> Material:
        traits = [self.traits(index) for index in used]
        for column, note in ((1, Note.MIXED_TEXTURES), (2, Note.MIXED_MATERIALS)):
            if any(each[column] != traits[0][column] for each in traits):
                self.notes.add(note)
        # The code of the manual's time opens the first base texture on any part, so that one must be sound.
        bases = (source.pbr.base_color_texture for index in used if (source := self.source(index)))
        if base := next(filter(None, bases), None):
            self._locate(base.index)
        source = self.source(used[0])
        maps = self._maps(source, _FIRST_SLOTS, 0.0) if source else {}
        return replace(self._plain(used[0]), declared_maps=maps)

    def _full_material(self, index: int | None) -> Material:
        source = self.source(index)
        if source is None:
            return MATTE
        if source.extension(schema.TRANSMISSION):
            self.notes.add(Note.TRANSMISSION)
        mode = AlphaMode(source.alpha_mode) if source.alpha_mode in ("MASK", "BLEND") else AlphaMode.OPAQUE
        alpha = source.pbr.base_color_factor[3]
        masked = mode is AlphaMode.MASK and 0 < source.alpha_cutoff <= alpha
        boost = source.extension(schema.EMISSIVE_STRENGTH)
        strength = max(boost.emissive_strength, 0.0) if boost else 1.0
        red, green, blue = (_clamped(each) * strength for each in source.emissive_factor)
        return replace(
            self._plain(index),
            emissive=(red, green, blue),
            normal_scale=source.normal_texture.scale if source.normal_texture else 1.0,
            occlusion_strength=_clamped(source.occlusion_texture.strength)
            if source.occlusion_texture
            else 1.0,
            alpha_mode=mode,
            alpha_cutoff=source.alpha_cutoff,
            double_sided=source.double_sided and mode is not AlphaMode.OPAQUE,
            declared_maps=self._maps(source, tuple(Slot), source.alpha_cutoff / alpha if masked else 0.0),
        )

    def _maps(self, source: schema.Material, slots: Sequence[Slot], cutoff: float) -> dict[Slot, TextureMap]:
        maps = {}
        for slot, use in texture_uses(source).items():
            if slot not in slots:
                continue
            if use.tex_coord:
                self.notes.add(Note.SECOND_UV)
            if texture := self._keep(use.index, slot.srgb, cutoff if slot is Slot.BASE_COLOR else 0.0):
                maps[slot] = texture
        return maps

    def _keep(self, index: int, srgb: bool, cutoff: float) -> TextureMap | None:
        sampler, image = self._locate(index)
        decoded = self._decode(image)
        if decoded is None:
            return None
        key = (self._identity(index), srgb, cutoff)
        if key not in self._kept:
            if len(self._kept) == MAX_TEXTURES:
                self.notes.add(Note.TOO_MANY_TEXTURES)
                return None
            self._kept.add(key)
            self._hold(decoded, sampler.min_filter in _MIPMAP_FILTERS, srgb, cutoff)
        return TextureMap(decoded.picture, sampler)

    def _hold(self, decoded: _Decoded, mipmaps: bool, srgb: bool, cutoff: float) -> None:
        size = decoded.size * 4 // 3 if mipmaps else decoded.size
        if not self._shares:
            self.memory += size
            return
        for each in (0.0, cutoff):  # a masked texture has an ordinary copy too
            self.shared[f"{decoded.contents} {size} {srgb:d} {each:g}"] = size
        self.memory = sum(self.shared.values())

    def _identity(self, index: int) -> object:
        """Exporters write a texture for each material; those of one image and sampler are one."""
        textures = self._glb.gltf.textures
        if 0 <= index < len(textures) and textures[index].source is not None:
            return textures[index].source, textures[index].sampler
        return index

    def _locate(self, index: int) -> tuple[Sampler, schema.Image | None]:
        gltf = self._glb.gltf
        broken = Refusal(Reason.BAD_TEXTURE, f"Texture {index} leads to nothing")
        if not 0 <= index < len(gltf.textures):
            raise broken
        texture = gltf.textures[index]
        for chosen, choices in ((texture.sampler, gltf.samplers), (texture.source, gltf.images)):
            if chosen is not None and not 0 <= chosen < len(choices):
                raise broken
        image = None if texture.source is None else gltf.images[texture.source]
        if image and image.buffer_view is not None and self._glb.view(image.buffer_view) is None:
            raise broken
        return _sampler(
            schema.Sampler() if texture.sampler is None else gltf.samplers[texture.sampler]
        ), image

    def _decode(self, image: schema.Image | None) -> _Decoded | None:
        if image is None or image.buffer_view is None:
            self.notes.add(Note.TEXTURE_NOT_EMBEDDED)
            if image and isinstance(image.uri, str):
                self.outside[image.uri] = None
            return None
        # Only the label decides: the bytes are never sniffed.
        if image.mime_type != "image/png":
            self.notes.add(
                Note.JPEG_TEXTURE if image.mime_type == "image/jpeg" else Note.TEXTURE_NOT_EMBEDDED
            )
            return None
        view = image.buffer_view
        if view not in self._decoded:
            name = image.name if image.name and isinstance(image.name, str) else f"in buffer view {view}"
            self._decoded[view] = self._check_png(name, self._glb.view(view) or memoryview(b""))
        return self._decoded[view]

    def _check_png(self, name: str, data: memoryview) -> _Decoded | None:
        self._glb.charge(len(data))
        checksum = 0

        def take(batch: bytes) -> None:
            nonlocal checksum
            self._glb.charge(len(batch))
            if self._shares:
                checksum = zlib.crc32(batch, checksum)

        try:
            width, height = check_png(data, take)
        except PngFault as fault:
            self.notes.add(Note.BAD_PNG_TEXTURE)
            self.png_faults[name] = str(fault)
            return None
        return _Decoded(_UnturnedPicture(name, data), width * height * 4, f"{checksum:x}")


def _clamped(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _sampler(sampler: schema.Sampler) -> Sampler:
    """Whatever is absent or unknown is linear, with no mipmaps, and repeats."""
    minify = sampler.min_filter or LINEAR
    wrap_s, wrap_t = (
        each if each in (CLAMP, MIRROR) else REPEAT for each in (sampler.wrap_s or 0, sampler.wrap_t or 0)
    )
    return Sampler(
        NEAREST if sampler.mag_filter == NEAREST else LINEAR,
        minify if minify == NEAREST or minify in _MIPMAP_FILTERS else LINEAR,
        wrap_s,
        wrap_t,
    )
