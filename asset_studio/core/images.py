"""Pictures, decoded to 8-bit RGBA."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Pixels, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.limits import require_pixels

if TYPE_CHECKING:
    import PIL.Image

_KTX2 = b"\xabKTX 20\xbb"
_REMEDY = "Export it again as a PNG."


@dataclass(frozen=True, slots=True, eq=False)
class Image:
    """A decoded picture."""

    pixels: Pixels = field(repr=False)
    """(height, width, 4): the top row first, alpha not premultiplied."""
    format: str = "PNG"

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])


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
    """Width and height, from the header alone."""
    with _opened(data) as picture:
        return picture.size


def decode_image(data: bytes | memoryview, enough: int | None = None) -> Image:
    """With `enough`, a large JPEG comes much sooner, scaled down to no less than that a side."""
    with _opened(data) as picture:
        require_pixels(picture.width, picture.height)
        if enough:
            picture.draft(None, (enough, enough))
        return Image(frozen(_rgba(picture)), picture.format or "")


def encode_png(pixels: Pixels, compress_level: int = 6) -> bytes:
    """`pixels` is (height, width), or that by 3 or 4 channels."""
    import PIL.Image

    output = io.BytesIO()
    PIL.Image.fromarray(np.ascontiguousarray(pixels)).save(output, "PNG", compress_level=compress_level)
    return output.getvalue()


def _rgba(picture: "PIL.Image.Image") -> Pixels:
    if not picture.mode.startswith("I"):
        return np.asarray(picture if picture.mode == "RGBA" else picture.convert("RGBA"))
    # Pillow clips 16-bit grey to white in place of scaling it.
    grey = np.asarray(picture)
    pixels = np.empty((*grey.shape, 4), np.uint8)
    pixels[..., :3] = (grey >> 8)[..., None]
    pixels[..., 3] = 255
    if isinstance(clear := picture.info.get("transparency"), int):
        pixels[grey == clear, 3] = 0
    return pixels


def _formats(head: bytes) -> tuple[str, ...]:
    # Only what browsers read. Naming a rarer format makes Pillow import all of its plug-ins.
    if head[8:12] == b"WEBP":
        import PIL.WebPImagePlugin  # noqa: F401

        return ("WEBP",)
    return ("AVIF",) if head[4:8] == b"ftyp" else ("PNG", "JPEG", "GIF", "BMP")


@contextmanager
def _opened(data: bytes | memoryview) -> Iterator["PIL.Image.Image"]:
    import PIL.Image

    refuse_by_signature(data)
    head = bytes(data[:16])
    if head.startswith(_KTX2):
        raise AssetError("ktx2", "it is a KTX2 texture, which is not decoded", "Export it as PNG or JPEG.")
    PIL.Image.MAX_IMAGE_PIXELS = None  # ours is checked instead, with a clearer message
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_formats(head)) as picture:
            yield picture
    except (AssetError, MemoryError):
        raise
    except PIL.UnidentifiedImageError as error:
        raise AssetError("bad-image", "it is not a PNG, JPEG, WebP, GIF or BMP picture", _REMEDY) from error
    except Exception as error:  # Pillow's decoders raise many kinds on damaged data
        raise AssetError("bad-image", f"the picture is damaged or cut off ({error})", _REMEDY) from error
