"""A glTF file as it is stored: its JSON, and the bytes that the JSON points at."""

import binascii
import codecs
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from asset_studio.core.caching import cached_property
from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import LFS_SIGNATURE, refuse_by_signature
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.container import MAGIC, is_data_uri, split_glb
from asset_studio.core.gltf.schema import invalid, pick
from asset_studio.core.limits import MAX_JSON_BYTES, require_at_most, require_decoded_size
from asset_studio.core.paths import side_path
from asset_studio.core.sources import Source, is_url


class Document:
    """Gives a glTF file's JSON, buffers and pictures as they are stored.

    Side files are read from `source`, beside `path`, when first asked for.
    """

    def __init__(self, text: bytes, binary: memoryview | None, path: str, source: Source | None) -> None:
        require_at_most(len(text), MAX_JSON_BYTES, "bytes of JSON", "Export it as glTF Binary (.glb).")
        self.path = path
        self.binary = binary
        self._text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\0 ")
        self._source = source
        self._fetched: dict[str, bytes] = {}
        self._unpacked: dict[int, memoryview] = {}
        self._spent = 0
        self.gltf = schema.parse_typed(self._text)
        schema.require_version_2(self.gltf.asset.version)

    @classmethod
    def parse(cls, data: bytes, path: str = "", source: Source | None = None) -> "Document":
        """Reads a .glb or a .gltf. The content decides which, not the suffix."""
        refuse_by_signature(data)
        if MAGIC.startswith(data[:4]):
            return cls(*split_glb(data), path, source)
        if not data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
            raise AssetError("not-gltf", "it is not a glTF file", "Export it as glTF Binary (.glb).")
        wide = b"\0" in data[:4]
        return cls(decode_text(data).encode() if wide else data, None, path, source)

    @cached_property
    def json(self) -> dict[str, Any]:
        """Everything in the file, unknown keys too. Changing it does not change `gltf`."""
        return self.read_json()

    def read_json(self) -> dict[str, Any]:
        """Afresh, whatever has been done to `json`."""
        return schema.parse_raw(self._text)

    @cached_property
    def side_files(self) -> tuple[str, ...]:
        """The paths under the root that the file names, found or not."""
        paths: dict[str, None] = {}
        for uri in [each.uri for each in self.gltf.buffers] + [each.uri for each in self.gltf.images]:
            if uri and not is_data_uri(uri):
                try:
                    paths[side_path(self.path, uri)] = None
                except AssetError:
                    continue
        return tuple(paths)

    def spend(self, size: int) -> None:
        """Call before allocating `size` bytes on the file's word."""
        require_decoded_size(self._spent + size)
        self._spent += size

    def buffer(self, index: int) -> memoryview:
        uri = pick(self.gltf.buffers, index, "buffer").uri
        if uri is not None:
            return memoryview(self._fetch(uri))
        if index or self.binary is None:
            raise invalid(f"buffer {index} has no data")
        return self.binary

    def view(self, index: int) -> memoryview:
        view = pick(self.gltf.buffer_views, index, "buffer view")
        packed = view.extensions.meshopt or view.extensions.khronos_meshopt
        if packed is None:
            return self._slice(view, index)
        if index not in self._unpacked:
            from asset_studio.core.gltf.compression import decode_meshopt

            self.spend(packed.count * packed.byte_stride)
            self._unpacked[index] = decode_meshopt(self._slice(packed, index), packed)
        return self._unpacked[index]

    def image_bytes(self, index: int) -> bytes | memoryview:
        image = pick(self.gltf.images, index, "image")
        if image.buffer_view is not None:
            return self.view(image.buffer_view)
        if image.uri is None:
            raise invalid(f"image {index} has no data")
        return self._fetch(image.uri)

    def read_buffers(self) -> None:
        """Reads every outside buffer that a view uses, so that later decoding touches no file."""
        if not any(buffer.uri for buffer in self.gltf.buffers):
            return
        used = {
            (view.extensions.meshopt or view.extensions.khronos_meshopt or view).buffer
            for view in self.gltf.buffer_views
        }
        for index, buffer in enumerate(self.gltf.buffers):
            if buffer.uri and index in used:
                self._fetch(buffer.uri)

    def _slice(self, span: schema.BufferView | schema.Meshopt, index: int) -> memoryview:
        buffer = self.buffer(span.buffer)
        end = span.byte_offset + span.byte_length
        if end > len(buffer):
            cause = f"buffer view {index} needs {end:,} bytes, but its buffer has {len(buffer):,}"
            raise AssetError("truncated", cause, "Export or download it again.")
        return buffer[span.byte_offset : end]

    def _fetch(self, uri: str) -> bytes:
        if uri not in self._fetched:
            data = _decode_data_uri(uri) if is_data_uri(uri) else self._read_side_file(uri)
            self.spend(len(data))
            self._fetched[uri] = data
        return self._fetched[uri]

    def _read_side_file(self, uri: str) -> bytes:
        path = side_path(self.path, uri)
        if self._source is None:
            raise AssetError("missing", f'its side file "{path}" is not at hand', "Embed it in the model.")
        try:
            # A server is asked for a URL, so `#` and `%` in the name must be escaped again.
            data = self._source.read(quote(path) if is_url(self._source.root) else path)
            # A buffer may start with any bytes, so only this signature can be told from one.
            if data.startswith(LFS_SIGNATURE):
                refuse_by_signature(data)
        except AssetError as error:
            remedy = (
                "Put it there, or export the model with it embedded."
                if error.code == "missing"
                else error.remedy
            )
            raise AssetError(error.code, f'its side file "{path}": {error.cause}', remedy) from error
        return data


def _decode_data_uri(uri: str) -> bytes:
    header, _, payload = uri.partition(",")
    try:
        body = unquote_to_bytes(payload)
        return binascii.a2b_base64(body + b"==") if header.lower().endswith(";base64") else body
    except ValueError as error:
        raise invalid("a data URI in it is not valid base64") from error
