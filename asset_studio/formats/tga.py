"""Targa pictures, in which older models and skies keep their textures. No engine here reads them."""

import io

import numpy as np

from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import encode_png
from asset_studio.core.limits import require_pixels
from asset_studio.core.sources import Source


def read_picture(source: Source, path: str) -> bytes:
    """The file's bytes, or those of a PNG if it is a `.tga`, which has no signature to be known by."""
    data = source.read(path)
    if not path.lower().endswith(".tga"):
        return data
    from PIL.TgaImagePlugin import TgaImageFile

    refuse_by_signature(data)
    try:
        picture = TgaImageFile(io.BytesIO(data))
        require_pixels(picture.width, picture.height)
        return encode_png(np.asarray(picture.convert("RGBA" if picture.has_transparency_data else "RGB")))
    except (OSError, SyntaxError, ValueError) as error:
        raise AssetError(
            "bad-image", f"the picture is damaged ({error})", "Export it again as a PNG."
        ) from error
