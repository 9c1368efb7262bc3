"""A material's maps with its factors multiplied in, as the texels of a material whose factors are all 1."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.material import NEAREST, AlphaMode, Material, Slot, map_content
from asset_studio.core.resizing import resized
from asset_studio.repair.surface.raster import decoded

_LEVELS = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 4, axis=1)
_STEPS = 2**16 - 1
_TO_SRGB = np.rint(linear_to_srgb(np.linspace(0, 1, _STEPS + 1)) * 255).astype(np.uint8)
_BAND = 64  # rows


def baked_map(material: Material, slot: Slot, glow: float) -> Pixels:
    """One texel where it has no map. `glow` is the emissive strength of the new material."""
    source = material.map(slot)
    if source is None or source.picture.image is None:
        neutral = (0.5, 0.5, 1.0, 1.0) if slot is Slot.NORMAL else (1.0,) * 4
        return _with_factors(material, slot, glow, np.array([neutral]))[None]
    table = _with_factors(material, slot, glow, decoded(_LEVELS, slot.srgb))
    pixels = source.picture.image.pixels
    same = (table == _LEVELS).all(axis=0)
    return np.dstack([pixels[..., at] if same[at] else table[:, at][pixels[..., at]] for at in range(4)])


def encoded(values: Floats, srgb: bool) -> Pixels:
    """From linear RGBA."""
    values = values.clip(0, 1)
    if not srgb:
        return (values * 255 + 0.5).astype(np.uint8)
    texels: Pixels = _TO_SRGB[(values * _STEPS + 0.5).astype(np.int32)]
    texels[..., 3] = values[..., 3] * 255 + 0.5
    return texels


def fitted(pixels: Pixels, size: Ints, slot: Slot, material: Material) -> Pixels:
    """A map at this width and height. A single texel stays one, and pixel art grows with hard edges."""
    source, (height, width) = material.map(slot), pixels.shape[:2]
    if source is None or (width, height) == tuple(size):
        return pixels
    if source.sampler.mag_filter == NEAREST and (size >= (width, height)).all():
        rows, columns = np.arange(size[1]) * height // size[1], np.arange(size[0]) * width // size[0]
        return np.asarray(pixels[rows][:, columns], order="C")
    return resized(pixels, int(size[0]), int(size[1]), map_content(slot, material.alpha_mode))


def add_glow(base: Pixels, emissive: Pixels, surface: Pixels | None) -> None:
    """Adds to `base`. Where glow is most of the colour the surface is no metal, which would be dark."""
    for top in range(0, len(base), _BAND):
        band = slice(top, top + _BAND)
        if emissive[band, :, :3].any():
            color, glow = decoded(base[band], True), decoded(emissive[band], True)[..., :3]
            if surface is not None:
                surface[band, :, 2][glow.sum(axis=2) > color[..., :3].sum(axis=2)] = 0
            color[..., :3] += glow
            base[band] = encoded(color, True)


def _with_factors(material: Material, slot: Slot, glow: float, values: Floats) -> Pixels:
    match slot:
        case Slot.BASE_COLOR:
            values = values * material.base_color
        case Slot.EMISSIVE:
            values = values * (*material.emissive, glow) / glow
        case Slot.METALLIC_ROUGHNESS:
            values = values * (1, material.roughness, material.metallic, 1)
        case Slot.NORMAL:
            values = 0.5 + (values - 0.5) * (material.normal_scale, material.normal_scale, 1, 1)
        case Slot.OCCLUSION:
            values = 1 + (values - 1) * material.occlusion_strength
    if slot is not Slot.BASE_COLOR or material.alpha_mode is AlphaMode.OPAQUE:
        values[:, 3] = 1
    return encoded(np.nan_to_num(values), slot.srgb)
