"""The GLB container."""

import base64
import json
import struct
from collections.abc import Mapping
from typing import Any

from asset_studio.core.errors import AssetError

MAGIC = b"glTF"
_JSON, _BIN = b"JSON", b"BIN\0"
_AGAIN = "Export or download it again."


def split_glb(data: bytes) -> tuple[bytes, memoryview | None]:
    """The first JSON chunk and the first BIN chunk."""
    if not MAGIC.startswith(data[:4]):
        raise AssetError("not-gltf", "it is not a .glb file", "Export it as glTF Binary (.glb).")
    if len(data) < 12:
        raise AssetError("truncated", "it is cut off inside its header", _AGAIN)
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise AssetError("old-gltf", f"it is glTF {version}, not glTF 2.0", "Export it as glTF 2.0.")
    if length > len(data):
        raise AssetError("truncated", f"it is incomplete: {len(data):,} of {length:,} bytes", _AGAIN)
    chunks: dict[bytes, memoryview] = {}
    at = 12
    while at + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > length:
            raise AssetError("truncated", "a chunk runs past the end of the file", _AGAIN)
        if kind in (_JSON, _BIN):
            chunks.setdefault(kind, memoryview(data)[at + 8 : at + 8 + size])
        elif not size:
            break  # zero padding, which would otherwise be walked eight bytes at a time
        at += 8 + size
    if _JSON not in chunks:
        raise AssetError("bad-json", "it has no JSON chunk", _AGAIN)
    return bytes(chunks[_JSON]), chunks.get(_BIN)


def pack_glb(document: Mapping[str, Any], binary: bytes | bytearray | memoryview | None) -> bytes:
    """With `binary` None, the file has no BIN chunk."""
    try:
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    except ValueError as error:
        raise AssetError("bad-json", "its JSON holds a number that is not finite", _AGAIN) from error
    pieces = _chunk(_JSON, text, b" ")
    if binary is not None:
        pieces += _chunk(_BIN, bytes(binary), b"\0")
    return b"".join([MAGIC, struct.pack("<II", 2, 12 + sum(map(len, pieces))), *pieces])


def _chunk(kind: bytes, body: bytes, filler: bytes) -> list[bytes]:
    padding = filler * (-len(body) % 4)
    return [struct.pack("<I4s", len(body) + len(padding), kind), body, padding]


def is_data_uri(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def data_uri(data: bytes | memoryview, mime: str = "application/octet-stream") -> str:
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def glb_as_text(data: bytes) -> bytes:
    """A .glb of one buffer as a .gltf, with that buffer in a data URI."""
    text, binary = split_glb(data)
    document = json.loads(text)
    if binary and document.get("buffers"):
        document["buffers"][0]["uri"] = data_uri(binary)
    return json.dumps(document, indent=1).encode()
