"""The facts about an engine that repairs and presenters ask for. The defaults are plain glTF's."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.sockets import SocketRule
from asset_studio.targets.intake import Intake
from asset_studio.targets.looks.report import Cause
from asset_studio.targets.verdict import Kind


def _any_png_will_do(data: bytes) -> str | None:
    return None


@dataclass(frozen=True, slots=True)
class Traits:
    """An engine's limits, and where it departs from glTF."""

    most_vertices: int = sys.maxsize
    most_joints: int = sys.maxsize
    capacity: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The slots of each id table, by its key in `[capacity]`, where a game sets none."""
    png_fault: Callable[[bytes], str | None] = _any_png_will_do
    """What its decoder has against a PNG that viewers open, as in "has no palette"."""
    default_material: Material = field(default_factory=Material)
    """Of a part that names none."""
    intake: Intake = field(default_factory=Intake)
    ignores_double_sided: bool = False
    draws_one_material: bool = False
    """The first part's covers the mesh, with no vertex colours, glow, normal map or occlusion map."""
    draws_transparency: bool = True
    """The alpha modes MASK and BLEND."""
    draws_transmission: bool = True
    draws_skins_as_stored: bool = False
    """With no clip playing, whatever the skin's nodes say."""
    takes_nul_padding: bool = False
    """After a .glb's JSON, where glTF asks for spaces."""
    renames_nodes: bool = False
    decoders: frozenset[str] = frozenset()
    """Of "draco", "meshopt" and "ktx2", those that the game registers."""
    socket_rule: SocketRule = field(default_factory=SocketRule)
    has_moments: bool = False
    """Whether a pack belongs to the game, a level or a tick."""
    language: str = ""
    """Of its games' code, where the studio reads and writes that."""
    look_findings: Mapping[str, tuple[Cause, ...]] = field(default_factory=dict, hash=False)
    """By code, the findings that tell only of the look with no clip, and the causes that they tell of."""


@dataclass(frozen=True, slots=True)
class Wording:
    """How to tell the user of an asset that the engine refuses."""

    fails: str = "fails"
    fail: str = "fail"
    """Of several."""
    fails_alone: str = "fails to load"
    """Where no column or count says what it is that fails."""
    tag: str = "fails"
    """In the place of an id."""
    instead: Mapping[Kind, str] = field(default_factory=dict, hash=False)
    """What the engine then does, as in "draws no sky"."""
    name_rule: str = "A pack uses the whole path"
