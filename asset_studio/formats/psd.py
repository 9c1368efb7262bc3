"""The merged picture of a Photoshop file. Pillow's reader has only 8 bits, and leaves the white matte in."""

import struct
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import AnyArray, Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.images import (
    DEEP_COLOR,
    INKS,
    Image,
    damaged_picture,
    require_signature,
    unread_picture,
)
from asset_studio.core.limits import require_decoded_size, require_pixels
from asset_studio.core.pictures.channels import as_rgba, eight_bits, unpremultiplied
from asset_studio.core.pictures.light import HIGHLIGHTS, develop_light
from asset_studio.core.pictures.profiles import cmyk_as_rgb

_HEADER = struct.Struct(">4xH6xH2I2H")
_BITMAP, _GREY, _INDEXED, _RGB, _CMYK, _DUOTONE = 0, 1, 2, 3, 4, 8
_COLOR_CHANNELS = {_BITMAP: 1, _GREY: 1, _INDEXED: 1, _RGB: 3, _CMYK: 4, _DUOTONE: 1}
_PROFILE, _CLEAR_INDEX, _VERSION_INFO = 1039, 1047, 1057
_DEEP_LAYERS = (b"8BIMLr16", b"8BIMLr32", b"8B64Lr16", b"8B64Lr32")


@dataclass(slots=True)
class _PsdCursor:
    """Reads a Photoshop file's fields in turn."""

    data: bytes
    at: int = 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ValueError("a section runs past the end")
        return self.data[self.at - size : self.at]

    def section(self, length_size: int = 4) -> bytes:
        return self.take(int.from_bytes(self.take(length_size), "big"))


def decode_psd(data: bytes) -> Image:
    require_signature(data, (b"8BPS\0\1", b"8BPS\0\2"), "a Photoshop file")
    try:
        return _decode(_PsdCursor(data))
    except (ValueError, OSError) as error:
        raise damaged_picture(error) from error


def _decode(file: _PsdCursor) -> Image:
    version, channels, height, width, depth, mode = _HEADER.unpack(file.take(_HEADER.size))
    if mode not in _COLOR_CHANNELS:
        raise unread_picture("Lab or multichannel colour, which is not read")
    colors = _COLOR_CHANNELS[mode]
    if channels < colors or depth not in (1, 8, 16, 32) or not width * height:
        raise ValueError("its header makes no sense")
    require_pixels(width, height)
    palette, resources = file.section(), _resources(file.section())
    layers = _layer_count(file.section(4 * version), 4 * version)
    if resources.get(_VERSION_INFO, b"")[4:5] == b"\0":
        remedy = "Save it with Maximize Compatibility on, or export a PNG."
        raise AssetError("unread-picture", "it holds only layers, and no merged picture", remedy)
    # Beside an opaque stack of layers, a further channel is a saved selection.
    has_alpha = channels > colors and layers <= 0
    planes = _planes(file, version, channels, colors + has_alpha, (height, width), depth)
    profile = b"" if depth == 32 else resources.get(_PROFILE, b"")
    pixels = as_rgba(_color(planes[:colors], mode, depth, palette, profile))
    if has_alpha:
        pixels[..., 3] = _levels(planes[colors], depth)
    if mode == _INDEXED and _CLEAR_INDEX in resources:
        pixels[planes[0] == int.from_bytes(resources[_CLEAR_INDEX], "big"), 3] = 0
    dropped = {
        "the separate layers": abs(layers) > 1,
        "the extra channels": channels > len(planes),
        DEEP_COLOR: depth == 16,
        HIGHLIGHTS: depth == 32,
        INKS: mode == _CMYK,
        "the duotone inks": mode == _DUOTONE,
    }
    notes = ("Its first extra channel is taken for alpha.",) * (has_alpha and not layers)
    pixels = unpremultiplied(pixels, matte=255) if has_alpha and layers and _is_matted(pixels) else pixels
    return Image(frozen(pixels), "PSD", tuple(filter(dropped.get, dropped)), notes, profile)


def _is_matted(pixels: Pixels) -> bool:
    """Photoshop blends the merged picture over white. ImageMagick does not, which leaves pixels too dark."""
    return bool((pixels[..., :3].min(axis=2) + np.int16(2) >= 255 - pixels[..., 3]).all())


def _resources(section: bytes) -> dict[int, bytes]:
    block, found = _PsdCursor(section), {}
    while block.at + 12 <= len(section):
        number = int.from_bytes(block.take(6)[4:], "big")
        block.take(block.take(1)[0] | 1)  # its name, padded to an even length
        found[number] = block.section()
        block.at += block.at % 2
    return found


def _layer_count(section: bytes, length_size: int) -> int:
    """Negative if the first extra channel is the merged picture's transparency."""
    start = 0
    if not any(section[:length_size]):  # a deeper file keeps its layers in a tagged block
        start = next((at + len(tag) for tag in _DEEP_LAYERS if (at := section.find(tag)) >= 0), len(section))
    return int.from_bytes(section[start + length_size :][:2], "big", signed=True)


def _planes(
    file: _PsdCursor, version: int, channels: int, wanted: int, shape: tuple[int, int], depth: int
) -> AnyArray:
    """(wanted, height, width)."""
    import PIL.Image

    rows, row_size = wanted * shape[0], (shape[1] * depth + 7) // 8
    require_decoded_size(rows * row_size)
    match int.from_bytes(file.take(2), "big"):
        case 0:
            stored = file.take(rows * row_size)
        case 1:
            lengths = np.frombuffer(file.take(channels * shape[0] * 2 * version), f">u{2 * version}")
            packed = file.take(int(lengths[:rows].sum()))
            if len(packed) * 64 < rows * row_size:  # at best, two bytes stand for 128
                raise ValueError("not enough image data")
            stored = PIL.Image.frombytes("L", (row_size, rows), packed, "packbits", "L").tobytes()
        case _:
            raise unread_picture("a merged picture with ZIP compression, which is not read")
    values = np.frombuffer(stored, {16: ">u2", 32: ">f4"}.get(depth, "u1")).reshape(wanted, shape[0], -1)
    return np.unpackbits(~values, axis=2, count=shape[1]) if depth == 1 else values


def _levels(plane: AnyArray, depth: int) -> Pixels:
    return develop_light([plane], alpha=plane)[..., 3] if depth == 32 else eight_bits(plane, depth)


def _color(planes: AnyArray, mode: int, depth: int, palette: bytes, profile: bytes) -> list[Pixels]:
    import PIL.Image

    if depth == 32:
        return [develop_light([plane])[..., 0] for plane in planes[:3]]
    levels = [_levels(plane, depth) for plane in planes]
    if mode == _INDEXED:
        return [each[levels[0]] for each in np.frombuffer(palette, np.uint8, 768).reshape(3, 256)]
    if mode == _CMYK:
        inks = PIL.Image.merge("CMYK", [PIL.Image.fromarray(~each) for each in levels])
        return [np.asarray(band) for band in cmyk_as_rgb(inks, profile).split()]
    return levels
