"""Radiance `.hdr` pictures, developed to 8-bit sRGB."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats, Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import Image
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.light import (
    HIGHLIGHTS,
    XYZ_PRIMARIES,
    develop_light,
    to_srgb_primaries,
    tone_curve,
)

_RESOLUTION = re.compile(
    rb"\n\r?\n[ \t]*([-+])([XY])[ \t]*(\d{1,9})[ \t]*([-+])(?!\2)[XY][ \t]*(\d{1,9})[ \t\r]*\n"
)
_HEADER_BYTES = 2**20
_ROWS_AT_ONCE = 128


class _HdrHeader(NamedTuple):
    """The text before a Radiance file's pixels."""

    lines: list[bytes]
    end: int
    scanlines: int
    length: int
    by_columns: bool
    top_first: bool
    left_first: bool


def decode_hdr(data: bytes, stops: float = 0.0, enough: int | None = None) -> Image:
    rgbe, lines = read_rgbe(data), _header(data).lines
    step = max(1, min(rgbe.shape[:2]) // enough) if enough else 1
    rgbe, notes = rgbe[::step, ::step], []
    # The values have been multiplied by this already, and viewers show them as they are.
    exposure = math.prod(each for values in _numbers(lines, b"EXPOSURE=") for each in values)
    if not math.isclose(exposure, 1, rel_tol=0.01):
        notes.append(f"Its light is kept as stored, with the EXPOSURE of {exposure:.3g} that it was given.")
    is_xyz = any(line.startswith(b"FORMAT=") and b"xyze" in line for line in lines)
    matrix = to_srgb_primaries(XYZ_PRIMARIES if is_xyz else [[], *_numbers(lines, b"PRIMARIES=")][-1])
    pixels = develop(rgbe, stops) if matrix is None else _develop_through(matrix, rgbe, stops)
    return Image(frozen(pixels), "HDR", (HIGHLIGHTS,), tuple(notes))


def hdr_size(data: bytes) -> tuple[int, int]:
    header = _header(data)
    return (header.scanlines, header.length) if header.by_columns else (header.length, header.scanlines)


def read_rgbe(data: bytes) -> Pixels:
    """(height, width, 4): three mantissas and an exponent, the top row first."""
    header = _header(data)
    require_pixels(header.length, header.scanlines, "Download a smaller size.")
    if not header.length * header.scanlines or len(data) - header.end < header.scanlines * 4:
        raise _bad("the picture is empty or cut off")
    pixels = np.empty((header.scanlines, header.length, 4), np.uint8)
    at, last = header.end, None
    try:
        for row in pixels:
            at, last = _read_row(data, at, row, last), row[-1]
    except (IndexError, ValueError) as error:
        raise _bad("the picture is damaged or cut off") from error
    pixels = pixels.swapaxes(0, 1) if header.by_columns else pixels
    return pixels[:: 1 if header.top_first else -1, :: 1 if header.left_first else -1]


def develop(rgbe: Pixels, stops: float) -> Pixels:
    """(height, width, 4) sRGB, opaque."""
    # A channel has only 65,536 values, so a table spares the curve for every pixel.
    table = tone_curve(_light_table() * 2.0**stops)
    developed = np.full(rgbe.shape, 255, np.uint8)
    for top in range(0, len(rgbe), _ROWS_AT_ONCE):
        block = rgbe[top : top + _ROWS_AT_ONCE]
        rows = block[..., 3].astype(np.uint16) << 8
        for channel in range(3):
            developed[top : top + _ROWS_AT_ONCE, :, channel] = table.take(rows | block[..., channel])
    return developed


def _develop_through(matrix: Floats, rgbe: Pixels, stops: float) -> Pixels:
    table, developed = _light_table().astype(np.float32), np.empty(rgbe.shape, np.uint8)
    for top in range(0, len(rgbe), _ROWS_AT_ONCE):
        block = rgbe[top : top + _ROWS_AT_ONCE]
        rows = block[..., 3].astype(np.uint16) << 8
        planes = [table.take(rows | block[..., channel]) for channel in range(3)]
        developed[top : top + _ROWS_AT_ONCE] = develop_light(planes, stops, matrix=matrix)
    return developed


def _light_table() -> Floats:
    """By exponent, then mantissa."""
    exponents, mantissas = np.ogrid[:256, :256]
    light: Floats = ((mantissas + 0.5) * np.exp2(exponents - 136.0) * (exponents > 0)).ravel()
    return light


def _header(data: bytes) -> _HdrHeader:
    refuse_by_signature(data)
    if not data.startswith(b"#?"):
        raise _bad("it is not a Radiance .hdr picture")
    if (found := _RESOLUTION.search(data, 0, _HEADER_BYTES)) is None:
        raise _bad("its header is cut off, or gives no size")
    by_columns = found[2] == b"X"
    y_sign, x_sign = (found[4], found[1]) if by_columns else (found[1], found[4])
    lines = data[: found.start()].splitlines()
    return _HdrHeader(
        lines, found.end(), int(found[3]), int(found[5]), by_columns, y_sign == b"-", x_sign == b"+"
    )


def _numbers(lines: list[bytes], key: bytes) -> list[list[float]]:
    found = []
    for line in lines:
        if line.startswith(key):
            with suppress(ValueError):
                found.append([float(word) for word in line.removeprefix(key).split()])
    return found


def _read_row(data: bytes, at: int, row: Pixels, last: Pixels | None) -> int:
    width = len(row)
    if data[at : at + 4] != bytes((2, 2, width >> 8 & 0x7F, width & 0xFF)) or not 8 <= width < 0x8000:
        return _read_old_row(data, at, row, last)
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


def _read_old_row(data: bytes, at: int, row: Pixels, last: Pixels | None) -> int:
    """Whole pixels, where (1, 1, 1, n) repeats the `last`. Each such mark in a row counts 256 times more."""
    width = len(row)
    words = np.frombuffer(data, "<u4", min(width + 4, (len(data) - at) // 4), at)
    is_run = words & 0xFFFFFF == 0x010101
    if len(words) >= width and not is_run[:width].any():
        row[:] = words[:width].view(np.uint8).reshape(width, 4)
        return at + width * 4
    places = np.arange(len(words))
    repeated = np.maximum.accumulate(np.where(is_run, -1, places))
    shifts = 8 * (places - repeated - 1).clip(0, 3)
    counts = np.where(is_run, (words >> 24).astype(np.int64) << shifts, 1)
    used = int(np.searchsorted(counts.cumsum(), width)) + 1
    if counts[:used].sum() != width or (is_run[0] and last is None):
        raise ValueError("the runs do not fill the row")
    colors = np.vstack((words.view(np.uint8).reshape(-1, 4), row[0] if last is None else last))
    row[:] = colors[repeated[:used].repeat(counts[:used])]
    return at + used * 4


def _bad(cause: str) -> AssetError:
    return AssetError("bad-hdr", cause, "Download it again, or save it as a Radiance RGBE file.")
