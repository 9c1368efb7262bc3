"""The engine's PNG decoder is stricter than most viewers. This applies its checks, and keeps no pixels."""

import struct
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from asset_studio.core.pictures.png_chunks import SIGNATURE

MAX_SIDE = 32768
MAX_AREA = 8192 * 8192

_MAX_CHUNK = 16 * 2**20
_MAX_CHUNKS = 1_000_000
_BATCH = 16 * 2**20
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGBA: 4}
_DEPTHS = {
    _GREY: (1, 2, 4, 8, 16),
    _RGB: (8, 16),
    _PALETTE: (1, 2, 4, 8),
    _GREY_ALPHA: (8, 16),
    _RGBA: (8, 16),
}
# The lengths that a chunk may have, by colour type. A type that is absent may not have the chunk.
_LENGTHS = {
    b"PLTE": dict.fromkeys((_RGB, _PALETTE, _RGBA), range(0, 769, 3)),
    b"tRNS": {_GREY: range(2, 3), _RGB: range(6, 7), _PALETTE: range(257)},
    b"bKGD": {
        **dict.fromkeys((_GREY, _GREY_ALPHA), range(2, 3)),
        **dict.fromkeys((_RGB, _RGBA), range(6, 7)),
        _PALETTE: range(1, 2),
    },
}
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
_OTHER_FORMATS = {b"\xff\xd8\xff": "a JPEG", b"RIFF": "a WebP", b"GIF8": "a GIF", b"BM": "a BMP"}


class PngFault(Exception):
    """Why the engine's decoder refuses a PNG. Its message completes "The PNG ..." or "It ..."."""


class _Header(NamedTuple):
    """The values of an IHDR chunk."""

    width: int
    height: int
    depth: int
    color: int
    compression: int
    filtering: int
    interlace: int


def check_png(data: bytes | memoryview, take: Callable[[bytes], None] | None = None) -> tuple[int, int]:
    """Width and height, or raises `PngFault`.

    `take` is given all that decides the pixels: the header, the palette, and each batch of inflated rows.
    """
    chunks = _chunks(memoryview(data))
    header = _header(*next(chunks))
    if take:
        take(struct.pack(">IIBBBBB", *header))
    stream: list[memoryview] = []
    previous, has_palette = b"IHDR", False
    for kind, body in chunks:
        if kind in (b"iDOT", b"CgBI", b"IHDR") or (kind == b"PLTE" and stream):
            raise PngFault(f"has an unexpected {kind.decode()} chunk")
        if kind in _LENGTHS and len(body) not in _LENGTHS[kind].get(header.color, ()):
            raise PngFault(f"has a {kind.decode()} chunk that does not suit its colour type")
        if take and kind in (b"PLTE", b"tRNS"):
            take(bytes(body))
        if kind == b"IDAT":
            if stream and previous != b"IDAT":
                raise PngFault("has another chunk between its IDAT chunks")
            stream.append(body)
        previous, has_palette = kind, has_palette or kind == b"PLTE"
    if header.color == _PALETTE and not has_palette:
        raise PngFault("has no palette")
    try:
        _check_pixels(header, b"".join(stream), take)
    except zlib.error as error:
        raise PngFault("has damaged pixel data") from error
    return header.width, header.height


def png_fault(data: bytes | memoryview) -> str | None:
    try:
        check_png(data)
    except PngFault as fault:
        return str(fault)
    return None


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    head = bytes(data[:8])
    if head != SIGNATURE:
        other = next((name for mark, name in _OTHER_FORMATS.items() if head.startswith(mark)), None)
        raise PngFault(f"is {other}, not a PNG" if other else "does not start as a PNG does")
    offset = 8
    for _ in range(_MAX_CHUNKS):
        if offset + 12 > len(data):
            raise PngFault("ends without an IEND chunk")
        length, kind = struct.unpack_from(">I4s", data, offset)
        name = kind.decode() if kind.isalpha() else "damaged"
        end = offset + 8 + length
        if end + 4 > len(data):
            raise PngFault(f"is cut off in its {name} chunk")
        if length > _MAX_CHUNK and kind != b"IDAT":
            raise PngFault(f"has a {name} chunk of over 16 MiB")
        if zlib.crc32(data[offset + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise PngFault(f"has a bad checksum on its {name} chunk")
        yield kind, data[offset + 8 : end]
        if kind == b"IEND":
            return
        offset = end + 4
    raise PngFault(f"has over {_MAX_CHUNKS:,} chunks, which is more than we check")


def _header(kind: bytes, body: memoryview) -> _Header:
    if kind == b"CgBI":
        raise PngFault("is in Apple's CgBI form")
    if kind != b"IHDR" or len(body) != 13:
        raise PngFault("does not start with an IHDR chunk")
    header = _Header(*struct.unpack(">IIBBBBB", body))
    width, height = header.width, header.height
    if not 0 < width * height <= MAX_AREA or max(width, height) > MAX_SIDE:
        raise PngFault(f"is {width} x {height}; the most is {MAX_SIDE} a side and 8192 x 8192 pixels in all")
    known = header.depth in _DEPTHS.get(header.color, ()) and header.interlace in (0, 1)
    if not known or header.compression or header.filtering:
        raise PngFault("has a header with values that PNG does not allow")
    return header


def _passes(header: _Header) -> Iterator[tuple[int, int]]:
    """Each pass's rows, and the bytes in a row with its filter byte."""
    for left, top, across, down in _ADAM7 if header.interlace else ((0, 0, 1, 1),):
        width, rows = len(range(left, header.width, across)), len(range(top, header.height, down))
        if width and rows:
            yield rows, 1 + (width * _CHANNELS[header.color] * header.depth + 7) // 8


def _check_pixels(header: _Header, stream: bytes, take: Callable[[bytes], None] | None) -> None:
    inflater = zlib.decompressobj()
    for rows, stride in _passes(header):
        at_once = max(1, _BATCH // stride)
        for first in range(0, rows, at_once):
            wanted = min(at_once, rows - first) * stride
            batch = inflater.decompress(stream, wanted)
            stream = inflater.unconsumed_tail
            if take:
                take(batch)
            if len(batch) < wanted:
                raise PngFault("has too little pixel data")
            if max(batch[::stride]) > 4:
                raise PngFault("has a row with an unknown filter")
    if inflater.decompress(stream, 1):
        raise PngFault("has too much pixel data")
    if not inflater.eof:
        raise PngFault("has pixel data that is cut off")
