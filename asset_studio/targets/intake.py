"""Which of a glTF file's data an engine reads, so that the rest need not ship."""

from collections.abc import Callable
from dataclasses import dataclass

from asset_studio.core.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Intake:
    """What an engine takes from a mesh file. By default that is all of it, in glTF's plain forms."""

    attributes: frozenset[str] | None = None
    """The only vertex attributes that it reads."""
    maps: frozenset[str] | None = None
    """The only keys of a material whose textures it reads."""
    view_is_whole: bool = False
    """It keeps no mesh, morph target, channel or picture but those of its `EngineView`."""
    needs_rest_channels: bool = True
    """Whether a channel that only holds a node at rest can matter, as where clips play on other models."""
    idle_tangents: bool = False
    """Whether it may use the tangents of a part that has no normal map."""
    byte_weights: Callable[[Floats], Ints] | None = None
    """How it rounds skin weights to 255ths, if it does."""
    has_lossy_forms: bool = False
    """Whether it reads quantised meshes and WebP textures."""
