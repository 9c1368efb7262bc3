"""A material's maps with its factors multiplied in, as the texels of a material whose factors are all 1."""

import numpy as np

from asset_studio.core.arrays import Floats, Pixels
from asset_studio.core.color import linear_to_srgb, srgb_to_linear
from asset_studio.core.gltf.material import AlphaMode, Material, Slot

_LEVELS = np.repeat(np.arange(256)[:, None] / 255, 4, axis=1)


def baked_map(material: Material, slot: Slot, glow: float) -> Pixels:
    """One texel where it has no map. `glow` is the emissive strength of the new material."""
    source = material.map(slot)
    if source is None or source.picture.image is None:
        return baked_flat(material, slot, glow, np.ones((1, 4)))[None]
    table = _encoded(
        material, slot, glow, np.c_[srgb_to_linear(_LEVELS[:, :3]), _LEVELS[:, 3]] if slot.srgb else _LEVELS
    )
    pixels = source.picture.image.pixels
    return np.dstack([table[:, channel][pixels[..., channel]] for channel in range(4)])


def baked_flat(material: Material, slot: Slot, glow: float, tints: Floats) -> Pixels:
    """(n, 4): a texel for each linear vertex colour."""
    neutral = (0.5, 0.5, 1.0, 1.0) if slot is Slot.NORMAL else (1.0,) * 4
    return _encoded(
        material, slot, glow, tints if slot is Slot.BASE_COLOR else np.tile(neutral, (len(tints), 1))
    )


def _encoded(material: Material, slot: Slot, glow: float, values: Floats) -> Pixels:
    match slot:
        case Slot.BASE_COLOR:
            values = values * material.base_color
            if material.alpha_mode is AlphaMode.MASK:
                values[:, 3] += 0.5 - material.alpha_cutoff  # the new material cuts at 0.5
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
    if slot.srgb:
        values[:, :3] = linear_to_srgb(values[:, :3])
    texels: Pixels = np.rint(values.clip(0, 1) * 255).astype(np.uint8)
    return texels
