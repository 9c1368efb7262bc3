"""Rebuilds a PNG that the engine's strict decoder refuses, from the chunks that make its pixels."""

import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from asset_studio.core.arrays import Pixels
from asset_studio.core.images import LATER_FRAMES
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.channels import unpremultiplied
from asset_studio.core.pictures.png_chunks import SIGNATURE, chunk, chunks
from asset_studio.core.text import listing, plural
from asset_studio.repair.pictures.png import TEXT_CHUNKS, to_png
from asset_studio.repair.pictures.stored import Stored, change_each
from asset_studio.repair.work import Done, Work, cannot

_GREY, _RGB, _PALETTE = 0, 2, 3
_COLOR_CHUNKS = {b"gAMA": 4, b"cHRM": 32, b"sRGB": 1, b"cICP": 4}
_AGAIN = "Save it again from the program that made it."


def resave_png(work: Work) -> Done | None:
    names, losses = change_each(work, partial(_resaved, work.target.traits.png_fault))
    return Done(f"Re-saved {plural(len(names), 'PNG')}: {listing(names)}.", losses) if names else None


def _resaved(png_fault: Callable[[bytes], str | None], picture: Stored) -> bytes | None:
    if not picture.data.startswith(SIGNATURE) or png_fault(picture.data) is None:
        return None
    data = _rebuilt(picture.data)
    rebuilt = replace(picture, data=data, dropped=[])
    pixels = rebuilt.decode().pixels
    is_apple = picture.data[12:16] == b"CgBI"
    if is_apple or png_fault(data):
        data = to_png(_from_apple(pixels) if is_apple else pixels, data)
        picture.dropped.extend(rebuilt.dropped)
    if sum(kind in (b"acTL", b"fdAT") for kind, _ in chunks(picture.data)) > 1:
        picture.dropped.append(LATER_FRAMES)
    if fault := png_fault(data):
        raise cannot(fault, "Cap its size, or scale it down in a paint program.")
    return data


def _rebuilt(data: bytes) -> bytes:
    found = list(chunks(data))
    first = dict(reversed(found))
    if len(header := first.get(b"IHDR", b"")) != 13:
        raise cannot("its header is damaged", _AGAIN)
    width, height, _, color = struct.unpack(">IIBB", header[:10])
    require_pixels(width, height)
    kept = [
        (b"IHDR", header),
        *((kind, body) for kind, body in found if kind in TEXT_CHUNKS and len(body) < 2**20),
    ]
    kept += ((kind, body) for kind, body in first.items() if _says_how_it_looks(kind, body))
    if color == _PALETTE and b"PLTE" in first:
        kept.append((b"PLTE", first[b"PLTE"]))
    if clear := first.get(b"tRNS"):
        if color == _PALETTE:
            kept.append((b"tRNS", clear[: len(first.get(b"PLTE", b"")) // 3]))
        elif (color, len(clear)) in ((_GREY, 2), (_RGB, 6)):
            kept.append((b"tRNS", clear))
    stream = b"".join(body for kind, body in found if kind == b"IDAT")
    # Read as raw deflate, which passes over the zlib checksum. Apple's files have no zlib header at all.
    raw = stream if b"CgBI" in first else stream[2:]
    try:
        rows = zlib.decompressobj(-15).decompress(raw, (width * 8 + 8) * (height + 8))
    except zlib.error as error:
        raise cannot("its pixel data is damaged", _AGAIN) from error
    kept += [(b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    return SIGNATURE + b"".join(chunk(kind, body) for kind, body in kept)


def _says_how_it_looks(kind: bytes, body: bytes) -> bool:
    """A sound chunk of orientation or colour space."""
    if kind == b"iCCP":
        with suppress(zlib.error):
            inflater = zlib.decompressobj()
            inflater.decompress(body.partition(b"\0\0")[2], 2**20)
            return inflater.eof
    return len(body) < 2**20 if kind == b"eXIf" else len(body) == _COLOR_CHUNKS.get(kind)


def _from_apple(pixels: Pixels) -> Pixels:
    """Xcode stores blue first, and multiplies the colours by alpha."""
    return unpremultiplied(pixels[..., [2, 1, 0, 3]])
