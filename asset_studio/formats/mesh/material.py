"""A material in glTF's terms, before its pictures are read."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

Rgb = tuple[float, float, float]


class MapRole(Enum):
    """What a picture does for a material."""

    COLOR = "colour"
    OPACITY = "opacity"
    ROUGHNESS = "roughness"
    METALLIC = "metallic"
    EMISSION = "emission"
    NORMAL = "normal"
    BUMP = "bump"
    """Normals or heights: only its pixels tell."""
    OCCLUSION = "occlusion"


class MapPlacement(NamedTuple):
    """How UVs are scaled, turned and then moved to find a texel. V counts from the bottom."""

    offset: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)
    radians: float = 0
    clamped: tuple[bool, bool] = (False, False)
    uv_set: str = ""


class PictureReference(NamedTuple):
    """Where a picture is to be had."""

    names: tuple[str, ...]
    """As the file spells them, the likeliest first."""
    beside: str
    embedded: bytes = b""


@dataclass(frozen=True, slots=True)
class StatedMap:
    """One picture as a material uses it."""

    picture: PictureReference
    placement: MapPlacement = field(default_factory=MapPlacement)
    channel: int | None = None
    """Which of RGBA holds a map of single values, if the file says."""
    levels: tuple[float, float] = (0, 1)
    """A value is the first of these, plus the second times the texel."""


@dataclass(slots=True, eq=False)
class StatedMaterial:
    """What a file says of one material. A map takes the place of its value."""

    name: str = ""
    color: Rgb = (0.8, 0.8, 0.8)
    brightness: float = 1.0
    """It multiplies the colour, or the colour map."""
    opacity: float = 1.0
    metallic: float = 0.0
    roughness: float = 1.0
    emission: Rgb = (0, 0, 0)
    emission_strength: float = 1.0
    normal_scale: float = 1.0
    double_sided: bool = False
    maps: dict[MapRole, StatedMap] = field(default_factory=dict)
    extensions: dict[str, dict[str, Any]] = field(default_factory=dict)
    is_tinted_by_vertices: bool = False
    """Vertex colours multiply the colour, in place of replacing it."""

    def add_coat(self, weight: float, roughness: float) -> None:
        if weight > 0:
            coat = {"clearcoatFactor": share(weight), "clearcoatRoughnessFactor": share(roughness)}
            self.extensions["KHR_materials_clearcoat"] = coat

    def add_sheen(self, color: Rgb, roughness: float) -> None:
        if max(color) > 0:
            sheen = {"sheenColorFactor": list(map(share, color)), "sheenRoughnessFactor": share(roughness)}
            self.extensions["KHR_materials_sheen"] = sheen


def share(value: float) -> float:
    """Held between 0 and 1. NaN gives 0."""
    return min(float(value), 1.0) if value > 0 else 0.0
