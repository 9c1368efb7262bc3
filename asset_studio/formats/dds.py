"""DirectDraw Surface textures. Pillow's own reader takes a cubemap for one face, and knows fewer formats."""

import struct

from asset_studio.core.arrays import Pixels
from asset_studio.core.images import Image, damaged_picture, require_signature, unread_picture
from asset_studio.core.pictures import texels
from asset_studio.core.pictures.channels import unpremultiplied
from asset_studio.core.pictures.surfaces import TextureShape, flattened
from asset_studio.core.pictures.texels import (
    BlockTexels,
    ChannelTexels,
    MaskedTexels,
    PackedLightTexels,
    TexelFormat,
)

_HEADER = struct.Struct("<12x2I4x2I48xI4sI4I4xI12x")
_DX10_HEADER = struct.Struct("<5I")
_HAS_ALPHA, _ONLY_ALPHA, _FOUR_CC, _RGB, _LUMINANCE = 1, 2, 4, 0x40, 0x20000
_CUBE, _ALL_FACES, _VOLUME = 0x200, 0xFC00, 0x200000
_DX10_CUBE, _DX10_VOLUME, _DX10_PREMULTIPLIED = 4, 4, 2
_MOST_LEVELS = 32

_BY_DXGI: dict[int, TexelFormat] = {
    2: ChannelTexels("RGBA", "<f4"),
    6: ChannelTexels("RGB", "<f4"),
    10: ChannelTexels("RGBA", "<f2"),
    11: ChannelTexels("RGBA", "<u2"),
    16: ChannelTexels("RG", "<f4"),
    24: texels.ABGR2101010,
    26: PackedLightTexels(shared_exponent=False),
    **dict.fromkeys((27, 28, 29, 30), ChannelTexels("RGBA")),
    31: ChannelTexels("RGBA", "i1"),
    34: ChannelTexels("RG", "<f2"),
    35: ChannelTexels("RG", "<u2"),
    41: ChannelTexels("R", "<f4"),
    49: ChannelTexels("RG"),
    51: ChannelTexels("RG", "i1"),
    54: ChannelTexels("R", "<f2"),
    56: ChannelTexels("R", "<u2"),
    61: ChannelTexels("R"),
    65: MaskedTexels(1, (0,), 0xFF),
    67: PackedLightTexels(shared_exponent=True),
    **dict.fromkeys((70, 71, 72), BlockTexels(1)),
    **dict.fromkeys((73, 74, 75), BlockTexels(2)),
    **dict.fromkeys((76, 77, 78), BlockTexels(3)),
    **dict.fromkeys((79, 80), BlockTexels(4)),
    **dict.fromkeys((82, 83), BlockTexels(5)),
    84: BlockTexels(5, signed=True),
    85: texels.RGB565,
    86: texels.ARGB1555,
    **dict.fromkeys((87, 90, 91), ChannelTexels("BGRA")),
    **dict.fromkeys((88, 92, 93), ChannelTexels("BGRX")),
    **dict.fromkeys((94, 95), BlockTexels(6)),
    96: BlockTexels(6, signed=True),
    **dict.fromkeys((97, 98, 99), BlockTexels(7)),
    115: texels.ARGB4444,
}
# The DXGI number of each older code. Some of those are Direct3D 9's numbers in place of four letters.
_BY_CODE = {
    b"DXT1": 71,
    **dict.fromkeys((b"DXT2", b"DXT3"), 74),
    **dict.fromkeys((b"DXT4", b"DXT5"), 77),
    **dict.fromkeys((b"ATI1", b"BC4U"), 80),
    **dict.fromkeys((b"ATI2", b"BC5U"), 83),
    b"BC5S": 84,
    **{
        struct.pack("<I", old): new
        for old, new in {36: 11, 111: 54, 112: 34, 113: 10, 114: 41, 115: 16, 116: 2}.items()
    },
}


def decode_dds(data: bytes) -> Image:
    require_signature(data, b"DDS ", "a DDS texture")
    if len(data) < _HEADER.size:
        raise damaged_picture("it ends in its header")
    height, width, depth, levels, flags, code, bits, *masks, caps = _HEADER.unpack_from(data)
    start, is_cube, layers = _HEADER.size, bool(caps & _CUBE), depth if caps & _VOLUME else 1
    premultiplied = code in (b"DXT2", b"DXT4")
    if flags & _FOUR_CC and code == b"DX10":
        if len(data) < (start := start + _DX10_HEADER.size):
            raise damaged_picture("it ends in its header")
        dxgi, dimensions, misc, count, alpha_mode = _DX10_HEADER.unpack_from(data, _HEADER.size)
        is_cube, layers = bool(misc & _DX10_CUBE), depth if dimensions == _DX10_VOLUME else count
        premultiplied = alpha_mode & 7 == _DX10_PREMULTIPLIED
        stored = _known(dxgi, f"the DXGI format {dxgi}")
    elif is_cube and caps & _ALL_FACES not in (0, _ALL_FACES):
        raise unread_picture("only some faces of a cubemap, which is not read")
    elif flags & _FOUR_CC:
        name = code.decode() if code.isalnum() else int.from_bytes(code, "little")
        stored = _known(_BY_CODE.get(code), f"the format {name}")
    else:
        stored = _masked(flags, bits, masks)
    shape = TextureShape(width, height, is_cube, min(max(levels, 1), _MOST_LEVELS), layers)
    sizes = [stored.size(max(width >> level, 1), max(height >> level, 1)) for level in range(shape.levels)]
    if start + sum(sizes) * (shape.faces - 1) + sizes[0] > len(data):
        raise damaged_picture("it ends before its pixels do")

    def face(index: int) -> Pixels:
        pixels = stored.decode(memoryview(data)[start + index * sum(sizes) :][: sizes[0]], width, height)
        return unpremultiplied(pixels) if premultiplied else pixels

    return flattened(shape, face, "DDS", stored.dropped)


def _known(dxgi: int | None, name: str) -> TexelFormat:
    if dxgi is None or dxgi not in _BY_DXGI:
        raise unread_picture(f"texels in {name}, which is not read")
    return _BY_DXGI[dxgi]


def _masked(flags: int, bits: int, masks: list[int]) -> TexelFormat:
    if not flags & (_RGB | _LUMINANCE | _ONLY_ALPHA) or bits not in (8, 16, 24, 32):
        raise unread_picture("palette, YUV or bump texels, which are not read")
    alpha = masks[3] if flags & (_HAS_ALPHA | _ONLY_ALPHA) else 0
    if flags & _LUMINANCE:
        # Some writers fill in masks that lie outside the texel.
        has_two = bits == 16 and alpha
        grey = masks[0] if 0 < masks[0] < 2**bits else 0xFF if has_two else 2**bits - 1
        return MaskedTexels(bits // 8, (grey,), alpha if alpha < 2**bits else 0xFF00 if has_two else 0)
    return MaskedTexels(bits // 8, masks[:3], alpha)
