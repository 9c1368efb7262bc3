"""A material's `Layers`, as the defines and values that layers.glsl takes."""

from collections.abc import Container

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.material import Layers, Material, Slot

_PLAIN = Layers()
_SMOOTH = 0.03  # a roughness that blurs by less than a pixel
_SHORTEST_ATTENUATION = 1e-12


def transmits(material: Material, maps: Container[Slot]) -> bool:
    """Metal lets no light through. `maps` are those that decode, here and below."""
    return material.layers.transmission > 0 and (material.metallic < 1 or Slot.METALLIC_ROUGHNESS in maps)


def may_block_light(material: Material, maps: Container[Slot]) -> bool:
    """Whether the maps of a material that transmits can make some of it solid."""
    return Slot.TRANSMISSION in maps or (material.metallic == 1 and Slot.METALLIC_ROUGHNESS in maps)


def blurs(material: Material) -> bool:
    return material.roughness > _SMOOTH


def layer_defines(material: Material, maps: Container[Slot], glass: bool) -> tuple[str, ...]:
    """None for a material whose layers change nothing, which so keeps the plain shader."""
    layers = material.layers
    reflection = (layers.ior, layers.specular, layers.specular_color)
    flags = {
        "SPECULAR": reflection != (_PLAIN.ior, _PLAIN.specular, _PLAIN.specular_color)
        or Slot.SPECULAR in maps
        or Slot.SPECULAR_COLOR in maps,
        "TRANSMISSION": glass,
        "FROSTED": glass and blurs(material),
        "VOLUME": glass and layers.thickness > 0,
        "SHEEN": any(layers.sheen_color),
        "CLEARCOAT": layers.clearcoat > 0,
    }
    return tuple(name for name, wanted in flags.items() if wanted)


def layer_values(layers: Layers) -> Floats:
    """(5, 4), as `u_layers` lays them out."""
    inverse_ior = 1 / layers.ior if layers.ior else 0.0
    head_on = ((1 - inverse_ior) / (1 + inverse_ior)) ** 2
    # Beer's law: what is left after a distance is exp(-absorption * distance).
    distance = max(layers.attenuation_distance, _SHORTEST_ATTENUATION)
    absorption = -np.log(np.maximum(layers.attenuation_color, 1e-30)) / distance
    values = (
        (*np.multiply(layers.specular_color, head_on), layers.specular),
        (layers.transmission, layers.thickness, inverse_ior, 0.0),
        (*absorption, 0.0),
        (*layers.sheen_color, layers.sheen_roughness),
        (layers.clearcoat, layers.clearcoat_roughness, layers.clearcoat_normal_scale, 0.0),
    )
    return np.array(values, np.float32)
