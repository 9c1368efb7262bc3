"""JPEG, WebP and other pictures to PNG."""

from asset_studio.core.images import decode_image
from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.textures import PNG
from asset_studio.repair.pictures.png import SIGNATURE, to_png
from asset_studio.repair.pictures.stored import Stored, change_each
from asset_studio.repair.work import Done, Work


def convert_to_png(work: Work) -> Done | None:
    names = change_each(work, _converted)
    return Done(f"Stored {plural(len(names), 'picture')} as PNG: {listing(names)}.") if names else None


def _converted(picture: Stored) -> bytes | None:
    if picture.data.startswith(SIGNATURE):
        return None if picture.label in (None, PNG) else picture.data  # storing it mends the label
    return to_png(decode_image(picture.data).pixels, picture.data)
