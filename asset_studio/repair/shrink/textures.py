"""Stores a draft's pictures in fewer bytes, each once."""

import io
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import PIL.Image

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import data_uri, is_data_uri
from asset_studio.core.gltf.material import NEAREST
from asset_studio.core.gltf.model import Model
from asset_studio.core.paths import side_path
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import (
    OTHER_IMAGE_FORMATS,
    Json,
    extension,
    require,
    texture_slots,
)
from asset_studio.repair.gltf.textures import PNG, mime_type
from asset_studio.repair.shrink.png import smaller_png
from asset_studio.repair.shrink.webp import as_webp
from asset_studio.targets.traits import Traits

_WEBP, _WEBP_TYPE, _JPEG = OTHER_IMAGE_FORMATS[0], "image/webp", "image/jpeg"
_COLOR_MAPS = ("ColorTexture", "emissiveTexture", "diffuseTexture")
_WORTH_A_LOSS = 0.9  # of the bytes
_WEBP_JSON = 100  # bytes


class PictureCoder:
    """Gives the smaller forms of one mesh's pictures. Each is made once, however often the mesh is tried."""

    def __init__(self, drawn: Model) -> None:
        self.drawn: Collection[bytes] = {
            bytes(each.data) for each in drawn.pictures if not isinstance(each.data, AssetError)
        }
        self._made: dict[object, bytes] = {}

    def exact(self, data: bytes) -> bytes:
        if data not in self._made:
            self._made[data] = data
            with suppress(AssetError):
                self._made[data] = smaller_png(data)
        return self._made[data]

    def coarse(self, data: bytes, is_color: bool, is_sharp: bool) -> bytes:
        if (key := (data, is_color, is_sharp)) not in self._made:
            webp = None
            with suppress(OSError):  # the encoder has limits of its own
                webp = as_webp(data, is_color, is_sharp)
            pays = webp and len(webp) + _WEBP_JSON < _WORTH_A_LOSS * len(data)
            self._made[key] = webp if webp and pays else self.exact(data)
        return self._made[key]


class TextureWriter:
    """Rewrites every picture of a draft. One in a side file keeps its path, whatever its new format."""

    def __init__(
        self, draft: Draft, traits: Traits, coder: PictureCoder, lossy: bool, own: Collection[str]
    ) -> None:
        """`own` are the side files that it may change."""
        self.side_files: dict[str, bytes] = {}
        self.packed = self.converted = self.blanked = 0
        self._draft, self._traits, self._coder, self._lossy, self._own = draft, traits, coder, lossy, own
        self._views: dict[object, int] = {}

    def write(self) -> None:
        draft = self._draft
        uses: dict[int, list[tuple[Json, str]]] = defaultdict(list)
        for material in draft.all("materials"):
            for holder, key in texture_slots(material):
                with suppress(LookupError):  # a material that no part has may name anything
                    texture = draft.json["textures"][holder[key]["index"]]
                    for each in (texture, extension(texture, _WEBP)):
                        if each.get("source") is not None:
                            uses[each["source"]].append((texture, key))
        # Images of one side file must agree on what becomes of it.
        homes: dict[object, list[int]] = defaultdict(list)
        for index in range(len(draft.all("images"))):
            with suppress(AssetError):
                homes[self._path(index) or index].append(index)
        for home, images in homes.items():
            if isinstance(home, str) and self._traits.intake.view_is_whole:
                self._unlink(images)
            elif (used := [use for each in images for use in uses[each]]) and (
                home in self._own or home in images
            ):
                with suppress(AssetError):
                    self._write(images, used)

    def _path(self, index: int) -> str | None:
        image = self._draft.json["images"][index]
        is_outside = image.get("bufferView") is None and not is_data_uri(image.get("uri", "data:"))
        return side_path(self._draft.document.path, image["uri"]) if is_outside else None

    def _unlink(self, images: list[int]) -> None:
        """The engine opens no side file, so none ships. A link to one would lead nowhere."""
        for image in map(self._draft.json["images"].__getitem__, images):
            if (mime := image.get("mimeType", PNG)) in (PNG, _JPEG):
                image["uri"] = data_uri(_blank(mime), mime)
                self.blanked += 1

    def _write(self, images: list[int], uses: list[tuple[Json, str]]) -> None:
        data = bytes(self._draft.document.image_bytes(images[0]))
        colors = frozenset(key.endswith(_COLOR_MAPS) for _, key in uses)
        if mime_type(data) == PNG and self._traits.png_fault(data):
            return  # stored anew it would be drawn, which is for a repair to decide
        if self._is_idle(data, uses):
            new = min(data, _blank(mime_type(data)), key=len)
            self.blanked += new != data
        else:
            coarse = self._lossy and all(self._may_convert(texture, images) for texture, _ in uses)
            is_sharp = any(self._is_sharp(texture) for texture, _ in uses)
            new = self._coder.coarse(data, all(colors), is_sharp) if coarse else self._coder.exact(data)
            self.packed += new != data and mime_type(new) == PNG
            if new != data and mime_type(new) == _WEBP_TYPE:
                self._declare_webp(images)
        if not (path := self._path(images[0])):
            self._embed(self._draft.json["images"][images[0]], new, colors)
        elif new != data:
            self.side_files[path] = new

    def _embed(self, image: Json, data: bytes, colors: frozenset[bool]) -> None:
        if image.get("bufferView") is None and self._traits.intake.view_is_whole:
            # In a buffer view it might come to be drawn.
            image["uri"] = data_uri(data, mime_type(data) or PNG)
        elif label := image.get("mimeType") or (image.get("uri") and mime_type(data)):
            # A loader makes one texture of one view, which cannot be both colours and data.
            if (data, colors) not in self._views:
                self._views[data, colors] = self._draft.add_view(data)
            image.pop("uri", None)
            image |= {"bufferView": self._views[data, colors], "mimeType": label}

    def _is_idle(self, data: bytes, uses: list[tuple[Json, str]]) -> bool:
        """Then one texel does as well. Were the texture gone, the engine's notes on the mesh would change."""
        drawn = self._coder.drawn
        # With one material for a mesh, a later part's colours may stand in for those that the first lacks.
        stands_in = self._traits.draws_one_material and not drawn and mime_type(data) == PNG
        return (
            self._traits.intake.view_is_whole
            and data not in drawn
            and not (stands_in and any(key == "baseColorTexture" for _, key in uses))
        )

    def _may_convert(self, texture: Json, images: list[int]) -> bool:
        """Not the fallback of a picture in another format."""
        others = (extension(texture, name).get("source") for name in OTHER_IMAGE_FORMATS)
        return texture.get("source") not in images or all(each is None for each in others)

    def _is_sharp(self, texture: Json) -> bool:
        sampler = self._draft.all("samplers")[texture["sampler"] :][:1] if "sampler" in texture else []
        return any(each.get("magFilter") == NEAREST for each in sampler)

    def _declare_webp(self, images: list[int]) -> None:
        self.converted += 1
        for index in images:
            self._draft.json["images"][index]["mimeType"] = _WEBP_TYPE
        for texture in self._draft.all("textures"):
            if texture.get("source") in images:
                moved = {require(self._draft.json, _WEBP): {"source": texture.pop("source")}}
                texture["extensions"] = (texture.get("extensions") or {}) | moved


def _blank(mime: str | None) -> bytes:
    """Of the same kind, where Pillow writes that. Any other is as undrawn as a WebP."""
    output = io.BytesIO()
    PIL.Image.new("L", (1, 1), 255).save(output, {PNG: "PNG", _JPEG: "JPEG"}.get(mime or "", "WEBP"))
    return output.getvalue()
