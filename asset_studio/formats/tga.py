"""Targa pictures, in which older models and skies keep their textures. No engine here reads them."""

import struct
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import Image, damaged_picture, unread_picture
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.channels import as_rgba, unpremultiplied
from asset_studio.core.pictures.texels import ARGB1555

_HEADER = struct.Struct("<3B2HB4x2H2B")
_MAPPED, _COLOR, _GREY, _RUNS = 1, 2, 3, 8
_COLOR_DEPTHS = (15, 16, 24, 32)
_DEPTHS = {_MAPPED: (8, 16), _COLOR: _COLOR_DEPTHS, _GREY: (1, 8, 16)}
_LONGEST_ROW = 2**25
_STRAIGHT, _PREMULTIPLIED = 3, 4


class _TgaHeader(NamedTuple):
    """The first 18 bytes of a Targa file."""

    id_size: int
    has_map: int
    kind: int
    map_start: int
    map_count: int
    map_depth: int
    width: int
    height: int
    depth: int
    flags: int


def decode_tga(data: bytes) -> Image:
    """It has no signature, so only its suffix can tell it."""
    refuse_by_signature(data)
    header = _header(data)
    map_at = _HEADER.size + header.id_size
    pixels_at = map_at + header.has_map * header.map_count * _length(header.map_depth)
    try:
        stored = _stored(data[pixels_at:], header)
        if header.kind & ~_RUNS == _MAPPED:
            entries = np.frombuffer(data[map_at:pixels_at], np.uint8).reshape(1, header.map_count, -1)
            indices = stored.view(f"<u{stored.shape[2]}")[..., 0] - header.map_start
            pixels = _colors(entries)[0][indices]
        elif header.kind & ~_RUNS == _GREY:
            pixels = as_rgba([stored[..., 0]], stored[..., 1] if header.depth == 16 else None)
        else:
            pixels = _colors(stored)
    except (ValueError, IndexError, OverflowError) as error:
        raise damaged_picture(error) from error
    pixels, notes = _with_meant_alpha(pixels, header, _attributes_type(data))
    pixels = pixels[:: 1 if header.flags & 0x20 else -1, :: -1 if header.flags & 0x10 else 1]
    return Image(frozen(np.ascontiguousarray(pixels)), "TGA", notes=notes)


def _header(data: bytes) -> _TgaHeader:
    header = _TgaHeader(*_HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size, b"\0")))
    if header.has_map == 1 and (header.kind in (32, 33) or (header.kind in (1, 9) and header.map_depth == 8)):
        raise unread_picture("a kind of TGA palette that is not read")
    kind = header.kind & ~_RUNS
    lacks_map = kind == _MAPPED and not (header.has_map and header.map_depth in _COLOR_DEPTHS)
    is_empty = not header.width * header.height
    if header.has_map > 1 or header.depth not in _DEPTHS.get(kind, ()) or lacks_map or is_empty:
        raise AssetError("bad-image", "it does not start as a TGA picture does", "Export it again as a PNG.")
    if header.flags & 0xC0:
        raise unread_picture("interleaved rows, which are not read")
    require_pixels(header.width, header.height)
    return header


def _length(depth: int) -> int:
    return (depth + 7) // 8


def _stored(data: bytes, header: _TgaHeader) -> Pixels:
    """(height, width, bytes of a pixel), with the runs expanded."""
    import PIL.Image

    length = _length(header.depth)
    # At best, one byte and one pixel stand for 128 pixels.
    if len(data) * 128 < header.width * header.height:
        raise ValueError("not enough image data")
    mode = "1" if header.depth == 1 else ("L", "LA", "RGB", "RGBA")[length - 1]
    if header.kind & _RUNS and header.depth > 1:
        # As one row if Pillow can hold that, since many writers let a run go on into the next.
        count = header.width * header.height
        size = (count, 1) if count <= _LONGEST_ROW else (header.width, header.height)
        picture = PIL.Image.frombytes(mode, size, data, "tga_rle", mode, 1, length * 8)
    else:
        picture = PIL.Image.frombytes(mode, (header.width, header.height), data)
    stored = np.asarray(picture.convert("L") if mode == "1" else picture)
    return stored.reshape(header.height, header.width, length)


def _colors(stored: Pixels) -> Pixels:
    height, width, length = stored.shape
    if length == 2:
        return ARGB1555.decode(memoryview(stored.tobytes()), width, height)
    return as_rgba([stored[..., 2], stored[..., 1], stored[..., 0]], stored[..., 3] if length == 4 else None)


def _attributes_type(data: bytes) -> int | None:
    """What the extension area of version 2 says that the alpha bits are."""
    start = int.from_bytes(data[-26:-22], "little")
    has_area = data.endswith(b"TRUEVISION-XFILE.\0") and 0 < start <= len(data) - 495
    return data[start + 494] if has_area else None


def _with_meant_alpha(
    pixels: Pixels, header: _TgaHeader, attributes: int | None
) -> tuple[Pixels, tuple[str, ...]]:
    """Writers fill the spare bits with anything, and some forget to declare a real alpha channel."""
    alpha, is_declared = pixels[..., 3], bool(header.flags & 0xF) or attributes == _STRAIGHT
    depth = header.map_depth if header.kind & ~_RUNS == _MAPPED else header.depth
    is_one_bit = depth < 24 and header.kind & ~_RUNS != _GREY
    if alpha.min() == 255:
        return pixels, ()
    if attributes == _PREMULTIPLIED:
        return unpremultiplied(pixels), ()
    if attributes in (None, _STRAIGHT) and depth != 15:
        varies = alpha.min() != alpha.max()
        if is_declared and (varies or not is_one_bit):
            return pixels, ()
        if varies and not is_one_bit:
            return pixels, (
                "It declares no alpha, but its spare channel varies, so that is taken for alpha.",
            )
    alpha[:] = 255
    return pixels, ()
