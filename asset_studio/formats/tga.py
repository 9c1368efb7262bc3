"""Targa pictures, in which older models and skies keep their textures. No engine here reads them."""

import io

import numpy as np

from asset_studio.core.arrays import frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import Image
from asset_studio.core.limits import require_pixels


def decode_tga(data: bytes) -> Image:
    """It has no signature, so only its suffix can tell it."""
    from PIL.TgaImagePlugin import TgaImageFile

    refuse_by_signature(data)
    try:
        picture = TgaImageFile(io.BytesIO(data))
        require_pixels(picture.width, picture.height)
        return Image(frozen(np.asarray(picture.convert("RGBA"))), "TGA")
    except (OSError, SyntaxError, ValueError) as error:
        raise AssetError(
            "bad-image", f"the picture is damaged ({error})", "Export it again as a PNG."
        ) from error
