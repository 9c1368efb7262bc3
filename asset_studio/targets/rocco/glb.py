"""A .glb as the engine reads it: the container, the JSON, and accessors into the one BIN chunk."""

import codecs
import struct
from collections.abc import Container
from typing import NamedTuple

import msgspec
import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.limits import MAX_DECODED_BYTES, MAX_JSON_BYTES, require_at_most, require_file_size
from asset_studio.targets.rocco.schema import Gltf
from asset_studio.targets.rocco.words import Reason

I8, U8, I16, U16, U32, F32 = 5120, 5121, 5122, 5123, 5125, 5126
FLOAT = (F32,)

_DTYPES = {
    code: np.dtype(name)
    for code, name in ((I8, "i1"), (U8, "u1"), (I16, "<i2"), (U16, "<u2"), (U32, "<u4"), (F32, "<f4"))
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco compression",
    "EXT_meshopt_compression": "meshopt compression",
    "KHR_meshopt_compression": "meshopt compression",
    "KHR_mesh_quantization": "quantised attributes",
}
_MOST_BYTES_READ = 4 * MAX_DECODED_BYTES
_DECODER = msgspec.json.Decoder(Gltf)


class Refusal(Exception):
    """The engine's REASON, and our sentence on where the fault lies."""

    def __init__(self, reason: Reason, where: str = "") -> None:
        super().__init__(reason, where)
        self.reason = reason
        self.where = where


class Span(NamedTuple):
    """An accessor that has passed the engine's checks."""

    offset: int
    length: int
    width: int
    stride: int
    component: int


class Glb:
    """Reads a .glb's accessors as the engine does, with its checks."""

    def __init__(self, data: bytes) -> None:
        text, self.bin = _chunks(memoryview(data))
        self.gltf = _parse(text)
        self._bytes_read = 0

    def charge(self, size: int) -> None:
        """Counts work, since a small file can name the same bytes, or the same zlib bomb, many times."""
        self._bytes_read += size
        require_at_most(self._bytes_read, _MOST_BYTES_READ, "bytes of data to read", "")

    def view(self, index: int) -> memoryview | None:
        """None unless the buffer view exists and lies in the BIN chunk."""
        extent = self._extent(index)
        return None if extent is None else self.bin[extent[0] : extent[0] + extent[1]]

    def span(self, index: int, shape: str, components: Container[int], what: str) -> Span:
        """Checks an accessor without reading it. `what` names it if it is refused."""
        accessors = self.gltf.accessors
        if not 0 <= index < len(accessors):
            raise self.bad_accessor(what, "does not exist")
        accessor = accessors[index]
        if accessor.sparse is not msgspec.UNSET:
            raise self.bad_accessor(what, "is sparse")
        if accessor.type != shape or accessor.component_type not in components:
            raise self.bad_accessor(what, "has a type that the engine does not read")
        extent = None if accessor.buffer_view is None else self._extent(accessor.buffer_view)
        if extent is None:
            raise self.bad_accessor(what, "has no data in the BIN chunk")
        start, room, stride = extent
        width, count, offset = _WIDTHS[shape], accessor.count, accessor.byte_offset
        size = width * _DTYPES[accessor.component_type].itemsize
        stride = stride or size
        end = offset + (count - 1) * stride + size if count else offset
        if stride < size or count < 0 or offset < 0 or end > room:
            raise self.bad_accessor(what, "does not fit its buffer view")
        return Span(start + offset, count, width, stride if count > 1 else size, accessor.component_type)

    def array(self, span: Span) -> AnyArray:
        """(length, width) in the stored type. It is a view of the file's bytes."""
        dtype = _DTYPES[span.component]
        self.charge(span.length * span.width * dtype.itemsize)
        return np.ndarray(
            (span.length, span.width), dtype, self.bin, span.offset, (span.stride, dtype.itemsize)
        )

    def floats(self, span: Span) -> Floats:
        """Integers are normalised whatever the accessor's flag says."""
        array = self.array(span)
        if span.component == F32:
            return array
        scaled: Floats = np.maximum(array / np.float32(np.iinfo(array.dtype).max), np.float32(-1))
        return scaled

    def bad_accessor(self, what: str, fault: str) -> Refusal:
        return Refusal(Reason.BAD_ACCESSOR, f"The accessor of {what} {fault}{self.compression_hint()}")

    def compression_hint(self) -> str:
        used = self.gltf.extensions_used if isinstance(self.gltf.extensions_used, list) else []
        kinds = dict.fromkeys(words for name, words in _COMPRESSIONS.items() if name in used)
        return f"; the file uses {' and '.join(kinds)}" if kinds else ""

    def node_label(self, index: int) -> str:
        node = self.gltf.nodes[index]
        in_range = node.mesh is not None and 0 <= node.mesh < len(self.gltf.meshes)
        mesh_name = self.gltf.meshes[node.mesh or 0].name if in_range else None
        return (node.name or (isinstance(mesh_name, str) and mesh_name) or f"node {index}")[:80]

    def _extent(self, index: int) -> tuple[int, int, int] | None:
        views = self.gltf.buffer_views
        if not 0 <= index < len(views):
            return None
        view = views[index]
        start, length = view.byte_offset, view.byte_length
        if view.buffer != 0 or start < 0 or length < 0 or start + length > len(self.bin):
            return None
        return start, length, view.byte_stride


def _chunks(data: memoryview) -> tuple[memoryview, memoryview]:
    if len(data) < 12:
        raise Refusal(Reason.TOO_SHORT)
    magic, version, total = struct.unpack_from("<4sII", data)
    if magic != b"glTF":
        is_text = bytes(data[:64]).lstrip(codecs.BOM_UTF8 + b" \r\n\t").startswith(b"{")
        raise Refusal(Reason.NOT_GLB, "It is JSON, as a .gltf is" if is_text else "")
    if version != 2:
        raise Refusal(Reason.NOT_GLTF_2, f"Its header says version {version}")
    if not 12 <= total <= len(data):
        raise Refusal(Reason.BAD_CHUNKS, f"Its header promises {total:,} bytes, and it has {len(data):,}")
    chunks: dict[bytes, memoryview] = {}
    offset, count = 12, 0
    while total - offset >= 8:
        length, kind = struct.unpack_from("<I4s", data, offset)
        offset += 8 + length
        if offset > total:
            raise Refusal(Reason.BAD_CHUNKS, "A chunk runs past the end of the file")
        if kind in (b"JSON", b"BIN\0"):
            chunks.setdefault(kind, data[offset - length : offset])
        count += 1
        require_at_most(count, 100_000, "chunks", "")
    for kind, name in ((b"JSON", "JSON"), (b"BIN\0", "BIN")):
        if kind not in chunks:
            raise Refusal(Reason.BAD_CHUNKS, f"It has no {name} chunk")
    return chunks[b"JSON"], chunks[b"BIN\0"]


def _parse(chunk: memoryview) -> Gltf:
    require_file_size(len(chunk), MAX_JSON_BYTES)
    text = bytes(chunk).removeprefix(codecs.BOM_UTF8).rstrip(b"\0 \t\r\n")
    try:
        if not text.isascii():
            text.decode()  # the engine refuses bad UTF-8 even in a string that it does not read
        return _DECODER.decode(text)
    except UnicodeDecodeError as error:
        raise Refusal(Reason.BAD_JSON, f"Byte {error.start:,} of the JSON is not UTF-8") from error
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal(Reason.BAD_JSON, str(error)[:200]) from error
