"""Basis Universal textures, in a `.basis` or a KTX2 file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import Image, damaged_picture, unread_picture
from asset_studio.core.pictures.surfaces import TextureShape, flattened

if TYPE_CHECKING:
    from opengl_basisu import Texture


def decode_basis(data: bytes) -> Image:
    refuse_by_signature(data)
    with basis_texture(data) as texture:
        shape = TextureShape(
            texture.width, texture.height, texture.faces == 6, texture.levels, texture.layers
        )
        rows = slice(None, None, -1 if texture.y_flipped else 1)
        return flattened(shape, lambda face: transcoded(texture, face)[rows], "Basis")


def transcoded(texture: "Texture", face: int) -> Pixels:
    return np.asarray(texture.transcode("rgba8", face=face).data, np.uint8)


@contextmanager
def basis_texture(data: bytes) -> Iterator["Texture"]:
    """Reads only the header. What the transcoder raises within the block becomes an `AssetError`."""
    try:
        import opengl_basisu
    except ImportError as error:
        raise unread_picture("Basis Universal data, for which this system has no decoder") from error
    try:
        texture = opengl_basisu.open(data)
        if texture.codec.is_hdr:
            raise unread_picture("Basis Universal data of high dynamic range, which is not read")
        yield texture
    except opengl_basisu.UnsupportedError as error:
        raise unread_picture("a kind of Basis Universal data that is not read") from error
    except (opengl_basisu.BasisuError, IndexError) as error:
        raise damaged_picture(error) from error
