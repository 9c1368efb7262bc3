"""Stores a PNG's very pixels in fewer bytes."""

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.images import damaged_picture, decode_image
from asset_studio.core.pictures.png_chunks import SIGNATURE, chunk, chunks
from asset_studio.repair.pictures.png import TEXT_CHUNKS

_KEPT = (b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"eXIf", *TEXT_CHUNKS)
"""What decides the colours and the way up, and the credits."""
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_COLOR_TYPES = {1: _GREY, 2: _GREY_ALPHA, 3: _RGB, 4: _RGBA}
_LARGE = 2**21  # pixels above which the hardest compression costs seconds and saves little
_BAND, _BAND_PITCH = 8, 64  # rows

_Chunk = tuple[bytes, bytes]


def smaller_png(data: bytes) -> bytes:
    """`data` itself if it is no still PNG, or nothing is gained. Raises `AssetError` if it is damaged."""
    if not data.startswith(SIGNATURE):
        return data
    stored = list(chunks(data))
    kinds = [kind for kind, _ in stored]
    if b"acTL" in kinds:
        return data
    pixels = decode_image(data, upright=False).pixels
    if data[24] == 16:  # a game may read all sixteen bits, which `pixels` lack
        forms = [_deflated_again(stored)]
    else:
        forms = list(_forms(pixels, data[25] in (_GREY, _GREY_ALPHA) if b"iCCP" in kinds else None))
    first = kinds.index(b"IDAT")
    before, after = ([each for each in side if each[0] in _KEPT] for side in (stored[:first], stored[first:]))
    files = (_file([form[0], *before, *form[1:], *after]) for form in forms)
    best = min((data, *files), key=len)
    return best if best is data or np.array_equal(decode_image(best, upright=False).pixels, pixels) else data


def _file(parts: list[_Chunk]) -> bytes:
    return SIGNATURE + b"".join(chunk(*each) for each in (*parts, (b"IEND", b"")))


def _deflated_again(stored: list[_Chunk]) -> list[_Chunk]:
    width, height = struct.unpack_from(">II", stored[0][1])
    stream = b"".join(body for kind, body in stored if kind == b"IDAT")
    try:
        rows = zlib.decompressobj().decompress(stream, (8 * width + 8) * (height + 8))
    except zlib.error as error:
        raise damaged_picture(error) from error
    return [*(each for each in stored if each[0] in (b"IHDR", b"tRNS")), (b"IDAT", zlib.compress(rows, 9))]


def _forms(pixels: Pixels, grey_profile: bool | None) -> Iterator[list[_Chunk]]:
    """Each starts with its IHDR. A colour profile suits either grey or colour, so it fixes which."""
    level = 9 if pixels.size <= 4 * _LARGE else 7
    if not grey_profile and (indexed := _indexed(pixels, level)):
        yield indexed
    is_grey = grey_profile is not False and all((pixels[..., 0] == pixels[..., at]).all() for at in (1, 2))
    channels = ([0] if is_grey else [0, 1, 2]) + [3] * bool(pixels[..., 3].min() < 255)
    samples = pixels if len(channels) == 4 else pixels.take(channels, axis=2)
    # Drawings pack best as they are, and photographs as differences. A few bands of rows tell which.
    bands = samples[np.arange(len(samples)) % _BAND_PITCH < _BAND]
    pack = min((_filtered, _unfiltered), key=lambda each: len(each(bands, 6)))
    yield [_header(pixels, 8, _COLOR_TYPES[len(channels)]), (b"IDAT", pack(samples, level))]


def _header(pixels: Pixels, depth: int, color: int) -> _Chunk:
    return b"IHDR", struct.pack(">IIBB3x", pixels.shape[1], pixels.shape[0], depth, color)


def _indexed(pixels: Pixels, level: int) -> list[_Chunk] | None:
    import PIL.Image

    found = PIL.Image.fromarray(pixels).getcolors(256)
    if found is None:
        return None
    # Alpha is the high byte, so the clear colours sort first and tRNS can stop short.
    words = np.sort(np.array([color for _, color in found], np.uint8).view("<u4")[:, 0])
    palette = words.view(np.uint8).reshape(-1, 4)
    places = np.searchsorted(words, np.ascontiguousarray(pixels).view("<u4")[..., 0]).astype(np.uint8)
    depth = next(bits for bits in (1, 2, 4, 8) if len(palette) <= 2**bits)
    if depth < 8:
        bits = np.unpackbits(places[..., None], axis=2)[..., -depth:]
        places = np.packbits(bits.reshape(len(places), -1), axis=1)
    alphas = palette[palette[:, 3] < 255, 3].tobytes()
    return [
        _header(pixels, depth, _PALETTE),
        (b"PLTE", palette[:, :3].tobytes()),
        *[(b"tRNS", alphas)] * bool(alphas),
        (b"IDAT", min(_unfiltered(places, level), _filtered(places[..., None], level), key=len)),
    ]


def _unfiltered(samples: Pixels, level: int) -> bytes:
    return zlib.compress(np.pad(samples.reshape(len(samples), -1), ((0, 0), (1, 0))).tobytes(), level)


def _filtered(samples: Pixels, level: int) -> bytes:
    """Pillow picks a filter for each row."""
    import PIL.Image

    output = io.BytesIO()
    picture = PIL.Image.fromarray(samples[..., 0] if samples.shape[2] == 1 else samples)
    picture.save(output, "PNG", compress_level=level, optimize=level == 9)
    return b"".join(body for kind, body in chunks(output.getvalue()) if kind == b"IDAT")
