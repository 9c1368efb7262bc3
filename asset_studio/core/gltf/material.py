"""Metallic-roughness materials, whose pictures decode on first use."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from asset_studio.core.arrays import Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.errors import AssetError
from asset_studio.core.images import JPEG_SIGNATURE, KTX2_SIGNATURE, Image, decode_image, decode_texture
from asset_studio.core.resizing import PixelContent

REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
NEAREST, LINEAR, LINEAR_MIPMAP_LINEAR = 9728, 9729, 9987

_DECODED: ContextVar[dict[bytes, Image] | None] = ContextVar("decoded", default=None)


@contextmanager
def decoding_once() -> Iterator[None]:
    """For work that loads one model several times: pictures of the same bytes share their image.

    It is a context and no argument, since those loads happen behind `Target`, and pictures decode lazily.
    """
    token = _DECODED.set({})
    try:
        yield
    finally:
        _DECODED.reset(token)


class Slot(StrEnum):
    """What a material uses a map for."""

    BASE_COLOR = "base_color"
    METALLIC_ROUGHNESS = "metallic_roughness"
    NORMAL = "normal"
    OCCLUSION = "occlusion"
    EMISSIVE = "emissive"
    SPECULAR = "specular"
    SPECULAR_COLOR = "specular_color"
    TRANSMISSION = "transmission"
    THICKNESS = "thickness"
    SHEEN_COLOR = "sheen_color"
    SHEEN_ROUGHNESS = "sheen_roughness"
    CLEARCOAT = "clearcoat"
    CLEARCOAT_ROUGHNESS = "clearcoat_roughness"
    CLEARCOAT_NORMAL = "clearcoat_normal"

    @property
    def srgb(self) -> bool:
        return self in (Slot.BASE_COLOR, Slot.EMISSIVE, Slot.SPECULAR_COLOR, Slot.SHEEN_COLOR)


class AlphaMode(StrEnum):
    """What a material makes of its base colour's alpha."""

    OPAQUE = "OPAQUE"
    MASK = "MASK"
    BLEND = "BLEND"


def map_content(slot: Slot, alpha_mode: AlphaMode) -> PixelContent:
    """How a material's map must be averaged when it is resized."""
    if slot is Slot.BASE_COLOR and alpha_mode is not AlphaMode.OPAQUE:
        return PixelContent.COLOR
    return PixelContent.OPAQUE_COLOR if slot.srgb else PixelContent.DATA


class Picture:
    """An image of a model: its encoded bytes, or the error that kept them from being read."""

    def __init__(self, name: str, data: bytes | memoryview | AssetError) -> None:
        self.name = name
        self.data = data

    def __reduce__(self) -> tuple[object, ...]:
        """A copy has what was decoded and none of the bytes, so the window can run no decoder on it."""
        withheld = AssetError("not-decoded", "it was not decoded")
        return Picture, (self.name, withheld), {"_outcome": vars(self).get("_outcome", withheld)}

    @property
    def image(self) -> Image | None:
        return self._outcome if isinstance(self._outcome, Image) else None

    @property
    def error(self) -> AssetError | None:
        return self._outcome if isinstance(self._outcome, AssetError) else None

    def draft(self, enough: int) -> Image | None:
        """`image`, or a smaller one of at least `enough` pixels a side where that is quicker to get."""
        # A subclass makes its image from more than its own bytes.
        undecoded = type(self) is Picture and "_outcome" not in vars(self)
        if not undecoded or isinstance(self.data, AssetError) or self.data[:3] != JPEG_SIGNATURE:
            return self.image
        try:
            return decode_image(self.data, enough)
        except AssetError:
            return self.image

    def release(self) -> None:
        """Frees the decoded image. It is decoded again if it is asked for."""
        vars(self).pop("_outcome", None)

    @cached_property
    def _outcome(self) -> Image | AssetError:
        try:
            return self._decode()
        except AssetError as error:
            return error

    def _decode(self) -> Image:
        if isinstance(self.data, AssetError):
            raise self.data
        if (decoded := _DECODED.get()) is None:
            return decode_texture(self.data)
        if (data := bytes(self.data)) not in decoded:
            decoded[data] = decode_texture(data)
        return decoded[data]


class BasisPicture(Picture):
    """An image that KHR_texture_basisu names: the one place where glTF allows KTX2."""

    def _decode(self) -> Image:
        from asset_studio.core.pictures.ktx2 import decode_ktx2

        if isinstance(self.data, AssetError) or self.data[:8] != KTX2_SIGNATURE:
            return super()._decode()
        return decode_ktx2(bytes(self.data))


@dataclass(frozen=True, slots=True)
class Sampler:
    """How a map is filtered and wrapped: OpenGL's enum values, as glTF stores them."""

    mag_filter: int = LINEAR
    min_filter: int = LINEAR_MIPMAP_LINEAR
    wrap_s: int = REPEAT
    wrap_t: int = REPEAT


@dataclass(frozen=True, slots=True)
class TextureMap:
    """A picture, and how a material lays it on a surface."""

    picture: Picture
    sampler: Sampler = Sampler()
    uv_set: int = 0
    uv_transform: tuple[tuple[float, float, float], tuple[float, float, float]] = ((1, 0, 0), (0, 1, 0))
    """Two rows that multiply (u, v, 1)."""


@dataclass(frozen=True, slots=True)
class Layers:
    """The factors that glTF's extensions add to a material. The defaults change nothing."""

    ior: float = 1.5
    """At least 1; or 0, which stands for infinity."""
    specular: float = 1.0
    specular_color: tuple[float, float, float] = (1.0, 1.0, 1.0)
    transmission: float = 0.0
    thickness: float = 0.0
    """In the mesh's own units. 0 is a thin wall, which neither bends nor absorbs light."""
    attenuation_color: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """What is left of white light after `attenuation_distance`, which is in the world's units."""
    attenuation_distance: float = math.inf
    sheen_color: tuple[float, float, float] = (0.0, 0.0, 0.0)
    sheen_roughness: float = 0.0
    clearcoat: float = 0.0
    clearcoat_roughness: float = 0.0
    clearcoat_normal_scale: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Material:
    """How a surface is shaded. The defaults are glTF's default material. Colours are linear."""

    name: str = ""
    base_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 1.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Already multiplied by the emissive strength."""
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    alpha_mode: AlphaMode = AlphaMode.OPAQUE
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    declared_maps: Mapping[Slot, TextureMap] = field(default_factory=dict)
    """Every map that the file names, whether or not it decodes."""
    layers: Layers = Layers()
    index: int | None = None
    """Among the file's materials. None is a default material."""
    from_specular_glossiness: bool = False

    def map(self, slot: Slot) -> TextureMap | None:
        """The map in `slot`, or None if there is none or its picture does not decode."""
        declared = self.declared_maps.get(slot)
        return declared if declared and declared.picture.image else None


def wrapped(texels: Ints, size: int, wrap: int) -> Ints:
    """Where texel numbers outside a texture fall, under a sampler's wrap mode."""
    if wrap == CLAMP:
        return texels.clip(0, size - 1)
    if wrap == MIRROR:
        return np.minimum(texels % (2 * size), (-1 - texels) % (2 * size))
    return texels % size
