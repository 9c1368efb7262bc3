"""Gives a downloaded glTF file a PNG for each texture in a format that glTF does not allow."""

import posixpath
from contextlib import suppress
from urllib.parse import unquote

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.container import data_uri, is_data_uri
from asset_studio.core.gltf.document import Document
from asset_studio.core.images import KTX2_SIGNATURE, image_size
from asset_studio.core.sources import MemorySource
from asset_studio.formats.gltf_links import rewritten
from asset_studio.formats.kind import Kind
from asset_studio.formats.load import read_for_games
from asset_studio.formats.reading import InputFile, Reading
from asset_studio.formats.table import FORMATS

_SUFFIXES = [
    each.suffixes[0] for each in FORMATS if each.kind is Kind.IMAGE and each.read and not each.for_games
]


def with_png_textures(file: InputFile) -> tuple[bytes, list[str], tuple[str, ...]]:
    """The file, the names of the textures that were converted, and the losses.

    Converters from FBX pass a TGA or a DDS through as it is. One that cannot be read is left to the verdict.
    """
    if b'"images"' not in file.data:
        return file.data, [], ()
    document = Document.parse(file.data, file.path, file.source)
    names: list[str] = []
    losses: list[str] = []
    # An extension's own source, such as a KTX2 beside a fallback, is as it should be.
    plain = {each.source for each in document.gltf.textures}
    for index, image in enumerate(document.gltf.images):
        if index in plain and (found := _as_png(document, index)):
            png, reading = found
            name = image.name or _file_name(image) or f"image {index}"
            _store(document, index, name, png)
            names.append(name)
            losses += (f'The texture "{name}": {loss}' for loss in reading.losses)
    return rewritten(document, file.data) if names else file.data, names, tuple(losses)


def _as_png(document: Document, index: int) -> tuple[bytes, Reading] | None:
    try:
        data = bytes(document.image_bytes(index))
    except AssetError:
        return None
    if not data.startswith(KTX2_SIGNATURE):
        with suppress(AssetError):
            image_size(data)
            return None
    # An embedded picture has no suffix, and its `mimeType` is seldom right, so each reader gets a look.
    for suffix in _SUFFIXES:
        with suppress(AssetError):
            return read_for_games(MemorySource({f"texture{suffix}": data}), f"texture{suffix}")
    return None


def _store(document: Document, index: int, name: str, png: bytes) -> None:
    """As a data URI, which packing the file turns into bytes again."""
    entry = document.json["images"][index]
    entry |= {"name": name, "mimeType": "image/png"}
    if (view := document.gltf.images[index].buffer_view) is None:
        entry["uri"] = data_uri(png, "image/png")
        return
    # Its view moves with it, since one that was left behind would keep the old bytes in the file.
    buffers = document.json["buffers"]
    document.json["bufferViews"][view] = {"buffer": len(buffers), "byteLength": len(png)}
    buffers.append({"byteLength": len(png), "uri": data_uri(png)})


def _file_name(image: schema.Image) -> str:
    return posixpath.basename(unquote(image.uri)) if image.uri and not is_data_uri(image.uri) else ""
