"""Reads the sky that stands behind meshes: a folder of six faces, or one picture of a whole sky."""

import posixpath
from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.images import Image
from asset_studio.core.sky import Sky
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.load import read_image
from asset_studio.formats.table import format_of
from asset_studio.render.sky import PreparedSky, prepare_sky
from asset_studio.repair.sky.face_names import face_sets
from asset_studio.targets.verdict import Asset

_SKY_FOLDERS = ("sky", "skies", "skybox", "skyboxes", "hdri", "hdris")


def likely_backdrops(assets: Sequence[Asset]) -> list[str]:
    """The names of the skies, then of the pictures whose path says that each is a whole sky."""
    pictures = [
        each for each in assets if each.kind not in (Kind.MESH, Kind.SOUND) and _may_be_sky(each.path)
    ]
    faces = {path for _, paths in face_sets(each.path for each in pictures) for path in paths}
    skies = [each.name for each in assets if each.kind is Kind.SKY and not each.ignored]
    return skies + [each.name for each in pictures if each.path not in faces]


def _may_be_sky(path: str) -> bool:
    found, folder = format_of(path), posixpath.basename(posixpath.dirname(path))
    return found.holds_light or (found.kind is Kind.IMAGE and folder.lower() in _SKY_FOLDERS)


def load_backdrop(assets: Assets, folder: str) -> tuple[PreparedSky, bool]:
    """A sky of six faces, and whether one of them is there but does not decode."""
    sky = assets.load_sky(folder)
    return prepare_sky(sky), any(error.code != "missing" for error in sky.errors.values())


def load_panorama(source: Source, path: str) -> PreparedSky:
    """A panorama, a cross or a strip, as importing it would make it."""
    from asset_studio.repair.sky.make import SkyOptions, faces_from_one

    image, _ = read_image(source, path)
    with naming(path):
        try:
            faces, _ = faces_from_one(image.pixels, SkyOptions())
        except AssetError as error:
            raise AssetError(error.code, error.cause, "Choose a picture of a whole sky.") from error
        return prepare_sky(Sky({name: Image(_opaque(face)) for name, face in faces.items()}))


def _opaque(face: Pixels) -> Pixels:
    return np.dstack((face, np.full(face.shape[:2], 255, np.uint8)))
