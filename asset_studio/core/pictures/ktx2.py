"""KTX2 textures: Basis Universal, plain or BC1 to BC7, with or without supercompression."""

import struct
import sys
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.images import KTX2_SIGNATURE, Image, damaged_picture, require_signature, unread_picture
from asset_studio.core.limits import require_decoded_size
from asset_studio.core.pictures import texels
from asset_studio.core.pictures.basis import basis_texture, transcoded
from asset_studio.core.pictures.channels import unpremultiplied
from asset_studio.core.pictures.surfaces import TextureShape, flattened
from asset_studio.core.pictures.texels import (
    BlockTexels,
    ChannelTexels,
    MaskedTexels,
    PackedLightTexels,
    TexelFormat,
)

_HEADER = struct.Struct("<12xI4x7I4I16x3Q")
_ZSTD, _ZLIB = 2, 3
_BASIS_MODELS = (163, 166)  # ETC1S and UASTC
_ORDERS = ("R", "RG", "RGB", "RGBA")
_BYTE_ORDERS = {9: "R", 16: "RG", 23: "RGB", 30: "BGR", 37: "RGBA", 44: "BGRA", 51: "RGBA"}

# By VkFormat. After an 8-bit UNORM come its SNORM at 1, its UINT at 4 and its SRGB at 6.
_FORMATS: dict[int, TexelFormat] = {
    2: MaskedTexels(2, (0xF000, 0xF00, 0xF0), 0xF),
    3: MaskedTexels(2, (0xF0, 0xF00, 0xF000), 0xF),
    4: texels.RGB565,
    5: MaskedTexels(2, (0x1F, 0x7E0, 0xF800)),
    6: MaskedTexels(2, (0xF800, 0x7C0, 0x3E), 1),
    7: MaskedTexels(2, (0x3E, 0x7C0, 0xF800), 1),
    8: texels.ARGB1555,
    **{first + step: ChannelTexels(order) for first, order in _BYTE_ORDERS.items() for step in (0, 4, 6)},
    **{first + 1: ChannelTexels(order, "i1") for first, order in _BYTE_ORDERS.items()},
    58: MaskedTexels(4, (0x3FF00000, 0xFFC00, 0x3FF), 0xC0000000),
    64: texels.ABGR2101010,
    **{70 + 7 * at: ChannelTexels(order, "<u2") for at, order in enumerate(_ORDERS)},
    **{76 + 7 * at: ChannelTexels(order, "<f2") for at, order in enumerate(_ORDERS)},
    **{100 + 3 * at: ChannelTexels(order, "<f4") for at, order in enumerate(_ORDERS)},
    122: PackedLightTexels(shared_exponent=False),
    123: PackedLightTexels(shared_exponent=True),
    **dict.fromkeys((131, 132), BlockTexels(1, opaque=True)),
    **dict.fromkeys((133, 134), BlockTexels(1)),
    **dict.fromkeys((135, 136), BlockTexels(2)),
    **dict.fromkeys((137, 138), BlockTexels(3)),
    139: BlockTexels(4),
    141: BlockTexels(5),
    142: BlockTexels(5, signed=True),
    143: BlockTexels(6),
    144: BlockTexels(6, signed=True),
    **dict.fromkeys((145, 146), BlockTexels(7)),
}
_UNREAD = {
    range(147, 157): "ETC2 or EAC",
    range(157, 185): "ASTC",
    range(1000066000, 1000066014): "ASTC",
    range(1000054000, 1000054008): "PVRTC",
}


class _Ktx2Header(NamedTuple):
    """The fixed fields of a KTX2 file, and where its largest mipmap lies."""

    vk_format: int
    width: int
    height: int
    depth: int
    layers: int
    faces: int
    levels: int
    supercompression: int
    descriptor_at: int
    descriptor_size: int
    keys_at: int
    keys_size: int
    level_at: int
    level_size: int
    expanded_size: int


def decode_ktx2(data: bytes) -> Image:
    if data.startswith(b"\xabKTX 11"):
        raise unread_picture("a texture of KTX version 1, which is not read")
    require_signature(data, KTX2_SIGNATURE, "a KTX2 texture")
    if len(data) < _HEADER.size:
        raise damaged_picture("it ends in its header")
    header = _Ktx2Header(*_HEADER.unpack_from(data))
    layers = max(header.layers, 1) * max(header.depth, 1)
    shape = TextureShape(header.width, max(header.height, 1), header.faces == 6, header.levels, layers)
    require_decoded_size(header.expanded_size)
    if header.level_at + header.level_size > len(data):
        raise damaged_picture("it ends before its pixels do")
    model, _, _, flags = data[header.descriptor_at + 12 :][:4].ljust(4, b"\0")
    keys = _keys(data[header.keys_at : header.keys_at + header.keys_size])

    def image(face: Callable[[int], Pixels], dropped: tuple[str, ...] = ()) -> Image:
        return flattened(shape, lambda at: _as_meant(face(at), keys, bool(flags & 1)), "KTX2", dropped)

    if header.vk_format == 0 and model in _BASIS_MODELS and header.height and not header.depth:
        with basis_texture(data) as texture:
            return image(lambda at: transcoded(texture, at))
    stored = _texel_format(header.vk_format)
    size = stored.size(shape.width, shape.height)
    require_decoded_size(size * shape.faces)
    level = _level(data, header, size * shape.faces)
    return image(
        lambda at: stored.decode(level[at * size :][:size], shape.width, shape.height), stored.dropped
    )


def _texel_format(vk_format: int) -> TexelFormat:
    if vk_format not in _FORMATS:
        name = next((name for numbers, name in _UNREAD.items() if vk_format in numbers), None)
        raise unread_picture(f"texels in {name or f'the Vulkan format {vk_format}'}, which is not read")
    return _FORMATS[vk_format]


def _level(data: bytes, header: _Ktx2Header, wanted: int) -> memoryview:
    """The first `wanted` bytes of the largest mipmap. No more than that is expanded."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    level = memoryview(data)[header.level_at : header.level_at + header.level_size]
    try:
        if header.supercompression == _ZSTD:
            level = memoryview(zstd.ZstdDecompressor().decompress(level, wanted))
        elif header.supercompression == _ZLIB:
            level = memoryview(zlib.decompressobj().decompress(level, wanted))
        elif header.supercompression:
            raise unread_picture(f"the supercompression scheme {header.supercompression}, which is not read")
    except (zstd.ZstdError, zlib.error) as error:
        raise damaged_picture(error) from error
    if len(level) < wanted:
        raise damaged_picture("it has too few pixels")
    return level


def _keys(block: bytes) -> dict[bytes, bytes]:
    keys, at = {}, 0
    while size := int.from_bytes(block[at : at + 4], "little"):
        key, _, value = block[at + 4 : at + 4 + size].partition(b"\0")
        keys[key] = value.rstrip(b"\0")
        at += 4 + size + -size % 4
    return keys


def _as_meant(pixels: Pixels, keys: dict[bytes, bytes], premultiplied: bool) -> Pixels:
    swizzle = keys.get(b"KTXswizzle", b"rgba")
    if swizzle != b"rgba" and len(swizzle) == 4 and set(swizzle) <= set(b"rgba01"):
        planes = [
            *np.moveaxis(pixels, 2, 0),
            *(np.full(pixels.shape[:2], each, np.uint8) for each in (0, 255)),
        ]
        pixels = np.dstack([planes[b"rgba01".index(letter)] for letter in swizzle])
    orientation = keys.get(b"KTXorientation", b"rd")
    pixels = pixels[:: -1 if orientation[1:2] == b"u" else 1, :: -1 if orientation[:1] == b"l" else 1]
    return unpremultiplied(pixels) if premultiplied else pixels
