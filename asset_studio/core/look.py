"""How a model is lit and tone mapped. Targets fill one in; the renderer obeys it."""

from dataclasses import dataclass
from enum import StrEnum


class ToneMap(StrEnum):
    """The curve that takes light to the screen's range."""

    NONE = "none"
    NEUTRAL = "neutral"  # Khronos PBR Neutral
    ACES = "aces"  # Stephen Hill's fit


@dataclass(frozen=True, slots=True)
class Look:
    """The light and the tone mapping that a model is drawn with."""

    tone_map: ToneMap = ToneMap.NEUTRAL
    exposure: float = 1.0
    tone_map_sky_and_unlit: bool = False
    sky_lights_meshes: bool = True
    """With a sky chosen, its prefiltered light replaces `ambient`."""
    ambient: tuple[float, float, float] | None = None
    """Flat light, not divided by pi. None is the neutral studio."""
    sun_color: tuple[float, float, float] = (2.0, 2.0, 2.0)
    sun_direction: tuple[float, float, float] = (-0.4, -0.8, -0.45)
    """The way that the light travels."""
