"""Radiance `.hdr` pictures, developed to 8-bit sRGB."""

import re

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.limits import require_pixels

_RESOLUTION = re.compile(rb"\n\r?\n([-+])Y +(\d{1,9}) +([-+])X +(\d{1,9}) *\r?\n")
_SHOULDER = 0.6
"""Light up to here is kept as it is. Above, it bends towards white and never clips."""
_ROWS_AT_ONCE = 128


def read_rgbe(data: bytes) -> Pixels:
    """(height, width, 4): three mantissas and an exponent, the top row first."""
    refuse_by_signature(data)
    header = _RESOLUTION.search(data, 0, 65536)
    if not data.startswith(b"#?") or header is None:
        raise _bad("it is not a Radiance .hdr picture")
    if b"FORMAT=32-bit_rle_xyze" in data[: header.start()]:
        raise _bad("its colours are XYZ, not RGB")
    height, width = int(header[2]), int(header[4])
    require_pixels(width, height, "Download a smaller size.")
    # The best that run lengths can do is 2 bytes for 127 values.
    if not width * height or (len(data) - header.end()) * 16 < width * height:
        raise _bad("the picture is empty or cut off")
    pixels = np.empty((height, width, 4), np.uint8)
    at = header.end()
    try:
        for row in pixels:
            at = _read_row(data, at, row)
    except (IndexError, ValueError) as error:
        raise _bad("the picture is damaged or cut off") from error
    return pixels[:: 1 if header[1] == b"-" else -1, :: 1 if header[3] == b"+" else -1]


def develop(rgbe: Pixels, stops: float) -> Pixels:
    """(height, width, 4) sRGB, opaque."""
    exponents, mantissas = np.ogrid[:256, :256]
    light = (mantissas + 0.5) * np.exp2(exponents - 136.0 + stops) * (exponents > 0)
    # A channel has only 65,536 values, so a table spares the curve for every pixel.
    table = np.rint(linear_to_srgb(_roll_off(light)) * 255).astype(np.uint8).ravel()
    developed = np.full(rgbe.shape, 255, np.uint8)
    for top in range(0, len(rgbe), _ROWS_AT_ONCE):
        block = rgbe[top : top + _ROWS_AT_ONCE]
        rows = block[..., 3].astype(np.uint16) << 8
        for channel in range(3):
            developed[top : top + _ROWS_AT_ONCE, :, channel] = table.take(rows | block[..., channel])
    return developed


def _roll_off(light: Floats) -> Floats:
    room = 1 - _SHOULDER
    excess = np.maximum(light - _SHOULDER, 0)
    rolled: Floats = np.minimum(light, _SHOULDER) + room * excess / (excess + room)
    return rolled


def _read_row(data: bytes, at: int, row: Pixels) -> int:
    width = len(row)
    if data[at : at + 4] != bytes((2, 2, width >> 8 & 0x7F, width & 0xFF)) or not 8 <= width < 0x8000:
        row[:] = np.frombuffer(data, np.uint8, width * 4, at).reshape(width, 4)
        return at + width * 4
    at += 4
    planes = bytearray()
    left = width * 4
    while left > 0:
        count = data[at]
        if count > 128:
            count -= 128
            planes += data[at + 1 : at + 2] * count
            at += 2
        elif count:
            planes += data[at + 1 : at + 1 + count]
            at += 1 + count
        else:
            raise ValueError("a run of no length")
        left -= count
    row[:] = np.frombuffer(planes, np.uint8).reshape(4, width).T
    return at


def _bad(cause: str) -> AssetError:
    return AssetError("bad-hdr", cause, "Download it again, or save it as a Radiance RGBE file.")
