"""Reads the pictures that materials name, and packs them into glTF's textures."""

import math
import ntpath
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import CLAMP, LINEAR, LINEAR_MIPMAP_LINEAR, REPEAT
from asset_studio.core.images import JPEG_SIGNATURE, decode_image, encode_png
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.png_chunks import SIGNATURE
from asset_studio.core.resizing import PixelContent, resized
from asset_studio.core.sources import MemorySource, Source
from asset_studio.formats.load import read_image
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.glb import GlbDraft, JsonObject
from asset_studio.formats.mesh.material import MapPlacement, PictureReference, StatedMap

_GLTF_FORMATS = (SIGNATURE, JPEG_SIGNATURE)


@dataclass(frozen=True, slots=True, eq=False)
class MapPicture:
    """A texture's picture as PNG or JPEG. Its pixels are not kept: a model may have gigabytes of them."""

    name: str
    data: bytes = field(repr=False)
    has_alpha: bool
    holds_normals: bool

    def pixels(self) -> Pixels:
        return decode_image(self.data).pixels


ChannelSource = tuple[MapPicture, int, tuple[float, float]] | None
"""A picture, its channel and their levels. None is white."""


class TexturePacker:
    """Adds textures to a draft, each picture once."""

    def __init__(self, draft: GlbDraft, context: MeshContext) -> None:
        self._draft = draft
        self._context = context
        self._by_reference: dict[PictureReference, MapPicture | None] = {}
        self._by_content: dict[bytes, MapPicture] = {}
        self._packed: dict[Hashable, MapPicture] = {}
        self._images: dict[MapPicture, int] = {}

    def picture(self, stated: StatedMap) -> MapPicture | None:
        """None if it cannot be had, which is then named as a loss."""
        if stated.picture not in self._by_reference:
            self._by_reference[stated.picture] = self._fetch(stated.picture)
        return self._by_reference[stated.picture]

    def packed(self, channels: Sequence[ChannelSource]) -> MapPicture:
        """One picture of three or four channels, as large as the largest that they come from."""
        sources = list(dict.fromkeys(each[0] for each in channels if each))
        if all(each == (sources[0], at, (0, 1)) for at, each in enumerate(channels)):
            return sources[0]
        if (key := tuple(channels)) not in self._packed:
            pixels = _combine(channels, {each: each.pixels() for each in sources})
            name = "+".join(each.name for each in sources)
            self._packed[key] = MapPicture(name, encode_png(pixels), len(channels) == 4, False)
        return self._packed[key]

    def texture(self, picture: MapPicture, placement: MapPlacement, uv_set: int) -> JsonObject:
        """glTF's `textureInfo`."""
        draft = self._draft
        if picture not in self._images:
            mime = "image/png" if picture.data.startswith(SIGNATURE) else "image/jpeg"
            image = {"name": picture.name, "bufferView": draft.add_view(picture.data), "mimeType": mime}
            self._images[picture] = draft.add("images", image)
        wrap_s, wrap_t = (CLAMP if clamped else REPEAT for clamped in placement.clamped)
        # rocco makes no mipmaps unless a sampler asks for them.
        sampler = {"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap_s, "wrapT": wrap_t}
        texture = {"source": self._images[picture], "sampler": draft.add_once("samplers", sampler)}
        info: JsonObject = {"index": draft.add_once("textures", texture)}
        if uv_set:
            info["texCoord"] = uv_set
        (u, v), scale, radians = placement[:3]
        if placement[:3] != MapPlacement()[:3]:
            # Turning V over moves the point that stays still from the bottom left to the top left.
            offset = [u - math.sin(radians) * scale[1], 1 - v - math.cos(radians) * scale[1]]
            transform = {"offset": offset, "scale": list(scale), "rotation": radians}
            draft.extend(info, "KHR_texture_transform", transform)
        return info

    def _fetch(self, reference: PictureReference) -> MapPicture | None:
        context, name = self._context, ntpath.basename(next(iter(reference.names), "")) or "embedded"
        source: Source = context.file.source
        if reference.embedded:
            # The name may be that of the artist's original, such as wood.psd for an embedded PNG.
            path = f"{name}.png" if reference.embedded.startswith(_GLTF_FORMATS) else name
            source = MemorySource({path: reference.embedded})
        elif found := next(
            filter(None, (context.find(each, reference.beside) for each in reference.names)), ""
        ):
            path = found
        else:
            context.lose("It goes without the textures that were not found: {}.", name)
            return None
        try:
            data = source.read(path)
            if data not in self._by_content:
                self._by_content[data] = self._decode(source, path, data, ntpath.splitext(name)[0])
        except AssetError as error:
            context.lose(f'It goes without the texture "{name}": {error.cause}.')
            return None
        return self._by_content[data]

    def _decode(self, source: Source, path: str, data: bytes, name: str) -> MapPicture:
        image, reading = read_image(source, path)
        has_alpha = bool(image.pixels[..., 3].min() < 255)
        if not data.startswith(_GLTF_FORMATS):
            for loss in reading.losses:
                self._context.lose(f'The texture "{name}": {loss}')
            data = encode_png(image.pixels if has_alpha else image.pixels[..., :3])
        red, green, blue, _ = image.pixels[::8, ::8].mean(axis=(0, 1))
        return MapPicture(name, data, has_alpha, bool(blue > max(red, green) + 40))


def _combine(channels: Sequence[ChannelSource], decoded: dict[MapPicture, Pixels]) -> Pixels:
    height, width = (max(pixels.shape[axis] for pixels in decoded.values()) for axis in (0, 1))
    require_pixels(width, height, "Scale its textures down.")
    combined = np.full((height, width, len(channels)), 255, np.uint8)
    for at, each in enumerate(channels):
        if each:
            picture, channel, (base, gain) = each
            plane = resized(decoded[picture], width, height, PixelContent.DATA)[..., channel]
            levels = np.clip(np.round(255 * base + gain * np.arange(256)), 0, 255).astype(np.uint8)
            combined[..., at] = levels[plane]
    return combined
