"""Writes PNGs that keep the credits of the picture that they replace."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from asset_studio.core.arrays import Pixels
from asset_studio.core.encoding import decode_legacy_text
from asset_studio.core.images import encode_png

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_HEADER_END = 33
_EXIF_CREDITS = {0x013B: "Author", 0x8298: "Copyright", 0x010E: "Description"}
_LARGE = 2**19  # pixels above which harder compression costs seconds and saves little


def chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Kind and body, whatever the checksums say, up to IEND or the end of the data."""
    at = len(SIGNATURE)
    while at + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return
        yield kind, data[at + 8 : at + 8 + size]
        at += 12 + size


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def to_png(pixels: Pixels, original: bytes = b"") -> bytes:
    """From RGBA. Alpha is left out where it is all opaque."""
    level = 3 if pixels.shape[0] * pixels.shape[1] > _LARGE else 6
    png = encode_png(pixels[..., :3] if pixels[..., 3].min() == 255 else pixels, level)
    return png[:_HEADER_END] + b"".join(_credits(original)) + png[_HEADER_END:]


def _credits(original: bytes) -> list[bytes]:
    import PIL.Image

    if original.startswith(SIGNATURE) or not original:
        return [chunk(kind, body) for kind, body in chunks(original) if kind in TEXT_CHUNKS]
    texts = {}
    with suppress(OSError, ValueError, SyntaxError), PIL.Image.open(io.BytesIO(original)) as picture:
        texts = {"Comment": picture.info.get("comment"), "XML:com.adobe.xmp": picture.info.get("xmp")}
        texts |= {name: picture.getexif().get(tag) for tag, name in _EXIF_CREDITS.items()}
    return [chunk(b"iTXt", name.encode() + bytes(5) + _utf8(text)) for name, text in texts.items() if text]


def _utf8(text: object) -> bytes:
    # Pillow reads EXIF as Latin-1, though most writers put UTF-8 there.
    stored = text if isinstance(text, bytes) else str(text).encode("latin-1", "replace")
    return decode_legacy_text(stored).encode()
