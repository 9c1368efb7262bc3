"""Makes a sky's six PNG faces from a panorama, a cross, a strip or six pictures."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.errors import AssetError
from asset_studio.core.images import encode_png
from asset_studio.core.resizing import PixelContent, resized
from asset_studio.core.sky import FACES, SEAM_LIMIT, seam_errors
from asset_studio.repair.sky import cubemap
from asset_studio.repair.sky.layouts import SkyLayout, cut, layout_of
from asset_studio.repair.sky.placement import place

MAX_FACE_SIZE = 4096
MAX_STOPS = 20
_FROM_PANORAMA = "sky-from-panorama"
_PANORAMA_FACE_SIZE = 2048
"""The most that is chosen unasked: six faces of this size take 100 MB on the GPU."""


@dataclass(frozen=True, slots=True)
class SkyOptions:
    """What the user chose for a sky that is being made."""

    exposure: float = 0.0
    """In stops: 1 doubles the light."""
    heading: float = 0.0
    """Degrees that the view turns to the right."""
    size: int | None = None
    """A face's side. None keeps the detail of the source."""


@dataclass(frozen=True, slots=True)
class MadeSky:
    """A sky's six PNG files, and what was done to get them."""

    faces: dict[str, bytes]
    size: int
    changes: dict[str, str]
    """What was done, by code."""
    bad_seams: tuple[tuple[str, str], ...]
    had_alpha: bool
    """Whether what became a face was not all opaque."""


def make_sky(pictures: Sequence[Pixels], options: SkyOptions, lossy: bool = False) -> MadeSky:
    """`pictures` is one picture of the whole sky, or six in the order of `FACES`.

    They are RGBA, because a cross's blank cells may differ from its faces only in alpha.
    Six that are not square are stretched only if `lossy`.
    """
    exposed = [cubemap.expose(pixels, options.exposure) for pixels in pictures]
    if len(exposed) == 1:
        faces, changes = faces_from_one(exposed[0], options)
    else:
        faces, changes = _from_six(exposed, options, lossy)
    with ThreadPoolExecutor(2) as pool:
        # Level 3 is three times as fast as the default, for a tenth more bytes.
        encoded = dict(zip(faces, pool.map(lambda face: encode_png(face, 3), faces.values()), strict=True))
    # The faces of one panorama meet by construction: a difference across an edge is only its detail.
    seams = {} if _FROM_PANORAMA in changes else seam_errors(faces)
    bad_seams = tuple(edge for edge, error in seams.items() if error > SEAM_LIMIT)
    is_cross = f"sky-from-{SkyLayout.CROSS}" in changes  # whose blank cells may be clear
    shown = cut(pictures[0], SkyLayout.CROSS)[0] if is_cross else pictures
    had_alpha = any(each.shape[2] == 4 and each[..., 3].min() < 255 for each in shown)
    return MadeSky(encoded, len(faces["px"]), changes, bad_seams, had_alpha)


def faces_from_one(picture: Pixels, options: SkyOptions) -> tuple[cubemap.Faces, dict[str, str]]:
    """RGB faces from a picture of the whole sky, and what was done to get them."""
    height, width = picture.shape[:2]
    layout = layout_of(width, height)
    if layout in (SkyLayout.CROSS, SkyLayout.STRIP):
        tiles, orders = cut(picture, layout)
        faces, changes = _from_tiles(tiles, orders, options)
        return faces, {f"sky-from-{layout}": f"Cut the {layout} into six faces.", **changes}
    if width <= height:
        raise AssetError(
            "not-a-sky",
            f"it is {width} x {height}, unlike a panorama (2:1), cross (4:3) or strip (6:1)",
            "Import it as an image, or give all six faces.",
        )
    size = options.size or max(1, min(width // 4, _PANORAMA_FACE_SIZE))
    faces = cubemap.from_panorama(picture[..., :3], size, options.heading)
    stretched = (
        "" if layout else f" It is {width} x {height} and not 2:1, so it was stretched to go all round."
    )
    changes = {_FROM_PANORAMA: f"Made six faces from the panorama.{stretched}"}
    return faces, changes | _scaled_unasked(width // 4, size, options)


def _from_six(
    pictures: list[Pixels], options: SkyOptions, lossy: bool
) -> tuple[cubemap.Faces, dict[str, str]]:
    changes = {"sky-from-faces": "Named the six faces as the engine does."}
    shapes = {picture.shape[:2] for picture in pictures}
    side = max(max(shape) for shape in shapes)
    if shapes != {(side, side)}:
        if not lossy and any(height != width for height, width in shapes):
            raise AssetError("not-square", "its faces are not square", "Allow lossy repairs to stretch them.")
        changes["sky-faces-resized"] = "Made the faces square and equal."
    tiles = [resized(each, side, side, PixelContent.OPAQUE_COLOR) for each in pictures]
    faces, placed = _from_tiles(tiles, [FACES], options)
    return faces, changes | placed


def _from_tiles(
    tiles: Sequence[Pixels], orders: Sequence[Sequence[str]], options: SkyOptions
) -> tuple[cubemap.Faces, dict[str, str]]:
    faces, moved = place([np.ascontiguousarray(tile[..., :3]) for tile in tiles], orders)
    size = options.size or min(len(tiles[0]), MAX_FACE_SIZE)
    faces = {face: resized(pixels, size, size) for face, pixels in faces.items()}
    changes = {"sky-faces-placed": "Swapped or turned faces until the seams matched."} if moved else {}
    return cubemap.turn(faces, options.heading), changes | _scaled_unasked(len(tiles[0]), size, options)


def _scaled_unasked(own: int, size: int, options: SkyOptions) -> dict[str, str]:
    message = f"Scaled the faces down from {own} to {size} pixels a side."
    return {"sky-faces-scaled": message} if own > size and options.size is None else {}
