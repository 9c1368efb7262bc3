"""Writes PNGs that keep the credits of the picture that they replace."""

import io
import re
from contextlib import suppress

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.encoding import OR_LATIN_1, decode_text
from asset_studio.core.images import encode_png
from asset_studio.core.pictures.png_chunks import SIGNATURE, chunk, chunks

TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_HEADER_END = 33
_EXIF_CREDITS = {0x013B: "Author", 0x8298: "Copyright", 0x010E: "Description"}
_BAND, _BAND_PITCH = 4, 256  # rows
_LARGE = 2**19  # pixels above which harder compression costs seconds and saves little


def to_png(pixels: Pixels, original: bytes = b"") -> bytes:
    """From RGBA. Alpha is left out where it is all opaque."""
    pixels = pixels[..., :3] if pixels[..., 3].min() == 255 else pixels
    is_large = pixels.shape[0] * pixels.shape[1] > _LARGE
    png = encode_png(pixels, 3, runs_only=_has_no_repeats(pixels)) if is_large else encode_png(pixels)
    return png[:_HEADER_END] + b"".join(_credits(original)) + png[_HEADER_END:]


def _has_no_repeats(pixels: Pixels) -> bool:
    """Whether the search for them, which takes time, wins nothing on a few bands of rows."""
    bands = pixels[np.arange(len(pixels)) % _BAND_PITCH < _BAND]
    return len(encode_png(bands, 3, runs_only=True)) <= 1.05 * len(encode_png(bands, 3))


def _credits(original: bytes) -> list[bytes]:
    import PIL.Image

    if original.startswith(SIGNATURE) or not original:
        return [chunk(kind, _unturned(body)) for kind, body in chunks(original) if kind in TEXT_CHUNKS]
    texts = {}
    with suppress(OSError, ValueError, SyntaxError), PIL.Image.open(io.BytesIO(original)) as picture:
        texts = {"Comment": picture.info.get("comment"), "XML:com.adobe.xmp": picture.info.get("xmp")}
        texts |= {name: picture.getexif().get(tag) for tag, name in _EXIF_CREDITS.items()}
    bodies = (name.encode() + bytes(5) + _utf8(text) for name, text in texts.items() if text)
    return [chunk(b"iTXt", _unturned(body)) for body in bodies]


def _unturned(text: bytes) -> bytes:
    """XMP repeats the orientation, and some viewers would turn the upright pixels again."""
    return re.sub(rb'(tiff:Orientation(?:=["\']|>))[2-8]', rb"\g<1>1", text)


def _utf8(text: object) -> bytes:
    # Pillow reads EXIF as Latin-1, though most writers put UTF-8 there.
    stored = text if isinstance(text, bytes) else str(text).encode("latin-1", "replace")
    return decode_text(stored, OR_LATIN_1).encode()
