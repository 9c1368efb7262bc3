"""Pictures, decoded to 8-bit RGBA."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.limits import require_pixels
from asset_studio.core.pictures.channels import as_rgba
from asset_studio.core.pictures.png_chunks import SIGNATURE, chunks
from asset_studio.core.pictures.profiles import cmyk_as_rgb, through_profile

if TYPE_CHECKING:
    import PIL.Image
    import PIL.ImageFile

JPEG_SIGNATURE = b"\xff\xd8\xff"
KTX2_SIGNATURE = b"\xabKTX 20\xbb"
DEEP_COLOR = "the precision beyond 8 bits a channel"
LATER_FRAMES = "all frames but the first"
INKS = "the CMYK inks"

_REMEDY = "Export it again as a PNG."
_BAND_PIXELS = 2**16
_SIGNATURES = (SIGNATURE, JPEG_SIGNATURE, b"GIF8")


@dataclass(frozen=True, slots=True, eq=False)
class Image:
    """A decoded picture, and what its file holds besides."""

    pixels: Pixels = field(repr=False)
    """(height, width, 4): the top row first, alpha not premultiplied."""
    format: str = "PNG"
    dropped: tuple[str, ...] = ()
    """What the file has and `pixels` lack. Each completes "Loses ... of the picture"."""
    notes: tuple[str, ...] = ()
    """A sentence on each choice that the decoder made."""
    profile: bytes = field(default=b"", repr=False)
    """The ICC profile of `pixels`. A GPU ignores it, and `in_srgb` applies it."""

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    def in_srgb(self) -> "Image":
        """With the colours that a viewer shows."""
        pixels = through_profile(self.pixels, self.profile) if self.profile else self.pixels
        if pixels is self.pixels:
            return self
        dropped = (*self.dropped, "the colour profile, and any colours beyond sRGB")
        return replace(self, pixels=frozen(pixels), dropped=dropped, profile=b"")


@dataclass(frozen=True, slots=True, eq=False)
class Texture:
    """An image as a colour map."""

    image: Image
    color_space: str = "srgb"

    @property
    def pixels(self) -> Pixels:
        """The bottom row first, as OpenGL takes it."""
        return self.image.pixels[::-1]

    @property
    def width(self) -> int:
        return self.image.width

    @property
    def height(self) -> int:
        return self.image.height


def image_size(data: bytes | memoryview) -> tuple[int, int]:
    """Width and height once upright, from the header alone. It knows KTX2 too."""
    if data[:8] == KTX2_SIGNATURE and len(data) >= 28:
        width, height = struct.unpack_from("<II", data, 20)
        return width, max(height, 1)
    with _opened(data) as picture:
        return picture.size[::-1] if _orientation(picture) > 4 else picture.size


def is_turned(data: bytes | memoryview) -> bool:
    """Whether an EXIF tag has it shown otherwise than it is stored. False if it cannot be read."""
    with suppress(AssetError), _opened(data) as picture:
        return _orientation(picture) > 1
    return False


def decode_image(data: bytes | memoryview, enough: int | None = None, *, upright: bool = True) -> Image:
    """The formats that browsers read, turned as their EXIF tag says if `upright`.

    With `enough`, a large JPEG comes much sooner, scaled down to no less than that a side.
    """
    with _opened(data) as picture:
        require_pixels(picture.width, picture.height)
        orientation = _orientation(picture) if upright else 1
        if enough:
            picture.draft(None, (enough, enough))
        profile = picture.info.get("icc_profile") or b""
        pixels = _png_pixels(picture, data) if picture.format == "PNG" else _rgba(picture, profile)
        dropped = tuple(_dropped(picture, data))
        return Image(frozen(_turned(pixels, orientation)), picture.format or "", dropped, profile=profile)


def decode_texture(data: bytes | memoryview) -> Image:
    """A model's picture, as three.js gets it from Chromium: turned by its EXIF tag, unless it is a WebP."""
    return decode_image(data, upright=data[:4] != b"RIFF")


def encode_png(pixels: Pixels, compress_level: int = 6, *, runs_only: bool = False) -> bytes:
    """`pixels` is (height, width), or that by 3 or 4 channels. `runs_only` is quicker, and suits photos."""
    import PIL.Image

    output = io.BytesIO()
    strategy = {"compress_type": zlib.Z_RLE} if runs_only else {}
    picture = PIL.Image.fromarray(np.ascontiguousarray(pixels))
    picture.save(output, "PNG", compress_level=compress_level, **strategy)
    return output.getvalue()


def require_signature(data: bytes, signatures: bytes | tuple[bytes, ...], kind: str) -> None:
    """`kind` completes "it is not ..."."""
    refuse_by_signature(data)
    if not data.startswith(signatures):
        raise AssetError("bad-image", f"it is not {kind}", "Give it the suffix of its real format.")


def damaged_picture(detail: object) -> AssetError:
    return AssetError("bad-image", f"the picture is damaged or cut off ({detail})", _REMEDY)


def unread_picture(content: str) -> AssetError:
    """For a file that may well be sound. `content` completes "it holds ..."."""
    return AssetError("unread-picture", f"it holds {content}", "Export it as a PNG.")


def _orientation(picture: "PIL.Image.Image") -> int:
    """From 1 to 8. As in browsers, only EXIF that comes before the pixels counts."""
    import PIL.Image

    if not (stored := picture.info.get("exif")):
        return 1
    exif = PIL.Image.Exif()
    with suppress(SyntaxError, ValueError, OSError, struct.error):
        exif.load(stored)
        if (value := exif.get(0x0112, 1)) in range(1, 9):
            return int(value)
    return 1


def _turned(pixels: Pixels, orientation: int) -> Pixels:
    if orientation == 1:
        return pixels
    words = pixels.view(np.uint32)[..., 0]  # whole pixels move four times as fast as their bytes
    words = words.T if orientation > 4 else words
    words = words[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]
    return np.array(words, order="C").view(np.uint8).reshape(*words.shape, 4)


def _rgba(picture: "PIL.Image.Image", profile: bytes = b"") -> Pixels:
    picture = cmyk_as_rgb(picture, profile) if picture.mode == "CMYK" else picture
    # In bands, or Pillow would make up to three more copies of the whole.
    pixels = np.empty((picture.height, picture.width, 4), np.uint8)
    rows = max(_BAND_PIXELS // picture.width, 1)
    for top in range(0, picture.height, rows):
        band = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        pixels[top : top + rows] = np.asarray(band if band.mode == "RGBA" else band.convert("RGBA"))
    return pixels


def _png_pixels(picture: "PIL.Image.Image", data: bytes | memoryview) -> Pixels:
    """Pillow clips 16-bit grey to white, and matches the clear colour only at a depth of 8."""
    depth = data[24]
    has_key = picture.mode != "P" and "transparency" in picture.info
    if depth == 8 or not (has_key or picture.mode.startswith("I")):
        return _rgba(picture)
    if picture.mode == "RGB":
        with _opened(data) as again:
            # Told that the other byte is the high one, Pillow gives the low bytes.
            again.tile = [tile._replace(args="RGB;16L") for tile in again.tile]
            samples = np.asarray(picture).astype(np.uint16) << 8 | np.asarray(again)
    else:
        samples = np.asarray(picture if depth == 16 else picture.convert("L"))[..., None]
    levels = (samples >> 8 if depth == 16 else samples).astype(np.uint8)
    pixels = as_rgba(list(np.moveaxis(levels, 2, 0)))
    if has_key:
        stored = next(body for kind, body in chunks(bytes(data)) if kind == b"tRNS")
        key = np.frombuffer(stored, ">u2", samples.shape[2]) & (2**depth - 1)
        pixels[(samples == key * max(255 // (2**depth - 1), 1)).all(axis=2), 3] = 0
    return pixels


def _dropped(picture: "PIL.Image.Image", data: bytes | memoryview) -> Iterator[str]:
    if picture.mode == "CMYK":
        yield INKS
    if (picture.format == "PNG" and data[24] == 16) or (picture.format == "AVIF" and _is_deep_avif(data)):
        yield DEEP_COLOR
    gamma, is_overruled = picture.info.get("gamma"), {"srgb", "icc_profile"} & picture.info.keys()
    if picture.format == "PNG" and gamma and abs(gamma - 1 / 2.2) > 0.02 and not is_overruled:
        yield f"the stated gamma ({1 / gamma:.2g})"
    # A phone's JPEG has a preview or a gain map as a second frame. A bad later frame spoils no other.
    with suppress(OSError, ValueError, IndexError, struct.error):
        if picture.format != "MPO" and getattr(picture, "is_animated", False):
            yield LATER_FRAMES


def _is_deep_avif(data: bytes | memoryview) -> bool:
    _, _, configuration = bytes(data[:4096]).partition(b"av1C")
    return len(configuration) > 2 and bool(configuration[2] & 0x40)


def _formats(head: bytes) -> tuple[str, ...]:
    # Only what browsers read. Naming a rarer format makes Pillow import all of its plug-ins.
    if head[8:12] == b"WEBP":
        import PIL.WebPImagePlugin  # noqa: F401

        return ("WEBP",)
    return ("AVIF",) if head[4:8] == b"ftyp" else ("PNG", "JPEG", "GIF", "BMP")


@contextmanager
def _opened(data: bytes | memoryview) -> Iterator["PIL.ImageFile.ImageFile"]:
    import PIL.Image

    refuse_by_signature(data)
    head = bytes(data[:16])
    if head.startswith(KTX2_SIGNATURE):
        raise AssetError("ktx2", "it is a KTX2 texture, not a plain picture", "Convert it to PNG.")
    PIL.Image.MAX_IMAGE_PIXELS = None  # ours is checked instead, with a clearer message
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_formats(head)) as picture:
            yield picture
    except (AssetError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise many kinds on damaged data
        raise _refusal(data, error) from error


def _refusal(data: bytes | memoryview, error: Exception) -> AssetError:
    import PIL

    if kind := _rare_jpeg(data):
        return unread_picture(f"{kind} JPEG data, which is not read")
    if str(error).startswith(("Unsupported", "Decompressed data too large", "Too much memory")):
        return unread_picture(f"something that is not read ({error})")
    if not isinstance(error, PIL.UnidentifiedImageError):
        return damaged_picture(error)
    if bytes(data[:8]).startswith(_SIGNATURES):
        return damaged_picture("its header does not read")
    return AssetError("bad-image", "it is not a PNG, JPEG, WebP, GIF or BMP picture", _REMEDY)


def _rare_jpeg(data: bytes | memoryview) -> str | None:
    """What its frame header says that it is, if that is a kind which few programs read."""
    at = 2
    while data[:2] == b"\xff\xd8" and at + 5 <= len(data) and data[at] == 0xFF:
        marker, length, bits = struct.unpack_from(">xBHB", data, at)
        if marker in (0xC3, 0xCB, 0xF7):
            return "lossless"
        if marker in (0xC5, 0xC6, 0xC7, 0xCD, 0xCE, 0xCF, 0xDE):
            return "hierarchical"
        if marker in (0xC1, 0xC2, 0xC9, 0xCA) and bits == 12:
            return "12-bit"
        at += 2 + length
    return None
