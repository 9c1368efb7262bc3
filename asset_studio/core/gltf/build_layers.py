"""A material's `Layers` and their textures, from the six extensions that hold them."""

import copy
import math
from contextlib import suppress

from msgspec import Struct

from asset_studio.core.gltf.json_fixes import fix_json
from asset_studio.core.gltf.material import Layers, Slot
from asset_studio.core.gltf.schema import Item, MaterialExtensions, TextureInfo, Vec3, optional

NO_LAYERS = Layers()
_LARGEST = 1e12  # of a factor with no upper limit, so that a shader's floats hold its square


class _Ior(Struct, rename="camel", frozen=True):
    """The index of refraction of a material that is not metal."""

    ior: float = 1.5


class _Specular(Struct, rename="camel", frozen=True):
    """The strength and colour of the reflection of a material that is not metal."""

    specular_factor: float = 1.0
    specular_texture: TextureInfo | None = None
    specular_color_factor: Vec3 = (1.0, 1.0, 1.0)
    specular_color_texture: TextureInfo | None = None


class _Transmission(Struct, rename="camel", frozen=True):
    """How much light passes through a surface."""

    transmission_factor: float = 0.0
    transmission_texture: TextureInfo | None = None


class _Volume(Struct, rename="camel", frozen=True):
    """What lies under a surface that light passes through."""

    thickness_factor: float = 0.0
    thickness_texture: TextureInfo | None = None
    attenuation_color: Vec3 = (1.0, 1.0, 1.0)
    attenuation_distance: float = math.inf


class _Sheen(Struct, rename="camel", frozen=True):
    """A layer of fibres, as on cloth."""

    sheen_color_factor: Vec3 = (0.0, 0.0, 0.0)
    sheen_color_texture: TextureInfo | None = None
    sheen_roughness_factor: float = 0.0
    sheen_roughness_texture: TextureInfo | None = None


class _Clearcoat(Struct, rename="camel", frozen=True):
    """A layer of varnish."""

    clearcoat_factor: float = 0.0
    clearcoat_texture: TextureInfo | None = None
    clearcoat_roughness_factor: float = 0.0
    clearcoat_roughness_texture: TextureInfo | None = None
    clearcoat_normal_texture: TextureInfo | None = None


def build_layers(stored: MaterialExtensions) -> tuple[Layers, dict[Slot, TextureInfo | None]]:
    given = (stored.ior, stored.specular, stored.transmission, stored.volume, stored.sheen, stored.clearcoat)
    if not any(given):
        return NO_LAYERS, {}
    ior, specular = _read(stored.ior, _Ior).ior, _read(stored.specular, _Specular)
    transmission, volume = _read(stored.transmission, _Transmission), _read(stored.volume, _Volume)
    sheen, coat = _read(stored.sheen, _Sheen), _read(stored.clearcoat, _Clearcoat)
    layers = Layers(
        ior=max(1.0, _clamped(ior, _LARGEST)) if ior else 0.0,
        specular=_clamped(specular.specular_factor),
        specular_color=_clamped_color(specular.specular_color_factor, _LARGEST),
        transmission=_clamped(transmission.transmission_factor),
        thickness=_clamped(volume.thickness_factor, _LARGEST),
        attenuation_color=_clamped_color(volume.attenuation_color),
        # Exporters write 0 for "none", and three.js reads it so.
        attenuation_distance=volume.attenuation_distance if volume.attenuation_distance > 0 else math.inf,
        sheen_color=_clamped_color(sheen.sheen_color_factor),
        sheen_roughness=_clamped(sheen.sheen_roughness_factor),
        clearcoat=_clamped(coat.clearcoat_factor),
        clearcoat_roughness=_clamped(coat.clearcoat_roughness_factor),
        clearcoat_normal_scale=coat.clearcoat_normal_texture.scale if coat.clearcoat_normal_texture else 1.0,
    )
    return layers, {
        Slot.SPECULAR: specular.specular_texture,
        Slot.SPECULAR_COLOR: specular.specular_color_texture,
        Slot.TRANSMISSION: transmission.transmission_texture,
        Slot.THICKNESS: volume.thickness_texture,
        Slot.SHEEN_COLOR: sheen.sheen_color_texture,
        Slot.SHEEN_ROUGHNESS: sheen.sheen_roughness_texture,
        Slot.CLEARCOAT: coat.clearcoat_texture,
        Slot.CLEARCOAT_ROUGHNESS: coat.clearcoat_roughness_texture,
        Slot.CLEARCOAT_NORMAL: coat.clearcoat_normal_texture,
    }


def _read(extension: object, kind: type[Item]) -> Item:
    if isinstance(extension, dict):
        with suppress(RecursionError):
            extension = copy.deepcopy(extension)
            fix_json(extension)
    return optional(extension, kind)


def _clamped(value: float, most: float = 1.0) -> float:
    """NaN gives 0."""
    return min(value, most) if value > 0 else 0.0


def _clamped_color(color: Vec3, most: float = 1.0) -> Vec3:
    return _clamped(color[0], most), _clamped(color[1], most), _clamped(color[2], most)
