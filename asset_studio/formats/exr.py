"""OpenEXR pictures, developed to 8-bit sRGB."""

import io
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from asset_studio.core.arrays import Floats, Pixels, frozen
from asset_studio.core.images import Image, damaged_picture, require_signature, unread_picture
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.light import HIGHLIGHTS, develop_light, to_srgb_primaries
from asset_studio.core.text import listing

SIGNATURE = b"v/1\x01"

_Window = tuple[int, int, int, int]
"""Left, top, width and height."""

_COLORS = (("R", "G", "B"), ("RED", "GREEN", "BLUE"), ("X", "Y", "Z"), ("Y", "RY", "BY"), ("R", "G"), ("Y",))
_MAIN_LAYERS = ("combined", "beauty", "rgba", "rgb", "color", "image")
_LUMINANCE = (0.2126, 0.7152, 0.0722)
_BAND_PIXELS = 2**22


def exr_size(data: bytes) -> tuple[int, int]:
    with _library(data):
        return _window(_headers(data)[0]["displayWindow"])[2:]


def decode_exr(data: bytes, stops: float = 0.0, enough: int | None = None) -> Image:
    with _library(data):
        header, *other_parts = _headers(data)
        display, stored = _window(header["displayWindow"]), _window(header["dataWindow"])
        for _, _, width, height in (display, stored):
            require_pixels(width, height, "Download a smaller size.")
        samplings = {each.name: (each.ySampling, each.xSampling) for each in header["channels"]}
        layer, chosen = _chosen_channels(samplings)
        step = max(1, min(stored[2:]) // enough) if enough and stored == display else 1
        matrix = to_srgb_primaries(header.get("chromaticities", ()))
        bands = _bands(data, stored, {role: (name, samplings[name]) for role, name in chosen.items()}, step)
        pixels = np.concatenate([develop_light(_rgb(each), stops, each.get("A"), matrix) for each in bands])
    is_cropped = False
    if stored != display:
        pixels, is_cropped = _framed(pixels, stored, display)
    unused = [name.rpartition(".")[0] or name for name in samplings if name not in chosen.values()]
    dropped = {
        HIGHLIGHTS: True,
        f"the layers or channels {listing(unused)}": bool(unused),
        "all parts but the first": bool(other_parts),
        "the pixels outside the display window": is_cropped,
    }
    notes = (f"The layer {listing([layer])} is taken for the picture.",) * bool(layer)
    return Image(frozen(pixels), "EXR", tuple(filter(dropped.get, dropped)), notes)


@contextmanager
def _library(data: bytes) -> Iterator[None]:
    require_signature(data, SIGNATURE, "an OpenEXR picture")
    try:
        yield
    except (RuntimeError, OSError, ValueError, TypeError, LookupError) as error:
        raise damaged_picture("OpenEXR does not read it") from error


def _headers(data: bytes) -> list[dict[str, Any]]:
    import OpenEXR

    file = OpenEXR.File(io.BytesIO(data), separate_channels=True, header_only=True)
    headers = [dict(part.header) for part in file.parts]
    if headers[0].get("type") in (OpenEXR.deepscanline, OpenEXR.deeptile):
        raise unread_picture("deep samples, which are not read")
    return headers


def _window(corners: Any) -> _Window:
    (left, top), (right, bottom) = (map(int, corner) for corner in corners)
    return left, top, right - left + 1, bottom - top + 1


def _chosen_channels(names: Collection[str]) -> tuple[str, dict[str, str]]:
    """The layer that is most like a picture, and its channels by role: the colours in order, then "A"."""
    layers: dict[str, dict[str, str]] = {}
    for name in names:
        layer, _, role = name.rpartition(".")
        layers.setdefault(layer, {})[role.upper()] = name

    def colors(layer: str) -> tuple[str, ...]:
        roles = layers[layer]
        single = (next((role for role in roles if role != "A"), "A"),)
        return next((each for each in _COLORS if roles.keys() >= set(each)), single)

    def rank(layer: str) -> tuple[bool, ...]:
        is_main = not layer or layer.rpartition(".")[2].lower() in _MAIN_LAYERS
        return colors(layer) in _COLORS, is_main, colors(layer) in _COLORS[:2], not layer

    best = max(layers, key=rank)
    roles = layers[best]
    chosen = {"Y" if role == "A" else role: roles[role] for role in colors(best)}
    alpha = roles.get("A") or roles.get("ALPHA")
    return best, chosen | ({"A": alpha} if alpha and alpha not in chosen.values() else {})


def _bands(
    data: bytes, window: _Window, channels: Mapping[str, tuple[str, tuple[int, int]]], step: int
) -> Iterator[dict[str, Floats]]:
    """Planes by role, a band of rows at a time.

    `OpenEXR.File` would hold every layer at once, and reports damage by printing to standard output.
    """
    import Imath
    import OpenEXR

    _, top, width, height = window
    stream = io.BytesIO(data)
    file = OpenEXR.InputFile(stream)
    names = [name for name, _ in channels.values()]
    as_floats = Imath.PixelType(Imath.PixelType.FLOAT)
    unit = step * math.lcm(*(each for _, sampling in channels.values() for each in sampling))
    rows = max(_BAND_PIXELS // (width * unit), 1) * unit
    try:
        for first in range(top, top + height, rows):
            last = min(first + rows, top + height) - 1
            if unit == step:
                planes = file.channels(names, as_floats, first, last)
            else:  # only the slower call reads subsampled channels
                planes = [file.channel(name, as_floats, first, last) for name in names]
            band = {}
            for (role, (_, (down, across))), stored in zip(channels.items(), planes, strict=True):
                plane = np.frombuffer(stored, np.float32).reshape(-1, width // across)
                plane = plane.repeat(down, axis=0).repeat(across, axis=1) if down * across > 1 else plane
                band[role] = plane[::step, ::step]
            yield band
    finally:
        file.close()


def _rgb(planes: Mapping[str, Floats]) -> list[Floats]:
    colors = [plane for role, plane in planes.items() if role != "A"]
    if "RY" in planes and len(colors) == 3:
        with np.errstate(all="ignore"):
            luminance = planes["Y"]
            red, blue = (planes["RY"] + 1) * luminance, (planes["BY"] + 1) * luminance
            return [red, (luminance - red * _LUMINANCE[0] - blue * _LUMINANCE[2]) / _LUMINANCE[1], blue]
    return colors * 3 if len(colors) == 1 else [*colors, np.zeros_like(colors[0])][:3]


def _framed(pixels: Pixels, stored: _Window, display: _Window) -> tuple[Pixels, bool]:
    """The display window, clear where there is no data; and whether some data lies outside it."""
    frame = np.zeros((display[3], display[2], 4), np.uint8)
    left, top = stored[0] - display[0], stored[1] - display[1]
    target = frame[max(top, 0) : max(top + stored[3], 0), max(left, 0) : max(left + stored[2], 0)]
    target[:] = pixels[max(-top, 0) :, max(-left, 0) :][: target.shape[0], : target.shape[1]]
    return frame, target.shape != pixels.shape
