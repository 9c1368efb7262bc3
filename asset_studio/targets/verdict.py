"""What a target says about one file. Plain values: they cross processes and are cached as JSON."""

from dataclasses import dataclass, field

from asset_studio.core.errors import Advice
from asset_studio.formats.kind import Kind as Kind


@dataclass(frozen=True, slots=True)
class Asset:
    """A file, or a sky's folder, as a target's scan found it."""

    name: str
    """What a pack calls it. For a file that the engine ignores, its path."""
    kind: Kind
    path: str
    """Under the assets root, with forward slashes. A sky's is its folder."""
    ignored: Advice | None = None
    """Why the engine does not list this file."""


@dataclass(frozen=True, slots=True)
class Scan:
    """What an engine finds under a root."""

    assets: tuple[Asset, ...]
    """In the order of `Config.assets`."""
    ignored: tuple[Asset, ...] = ()
    log: tuple[str, ...] = ()
    """The engine's own lines at startup."""
    advice: tuple[Advice, ...] = ()
    """About the folder as a whole."""


@dataclass(frozen=True, slots=True)
class ClipInfo:
    """A clip that the engine keeps."""

    name: str
    duration: float


@dataclass(frozen=True, slots=True)
class Box:
    """The least and greatest corner of a mesh."""

    min: tuple[float, float, float]
    max: tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What an engine will do with one asset, and what that will cost."""

    reason: str | None = None
    """The engine's REASON; None if the file loads."""
    notes: tuple[str, ...] = ()
    advice: tuple[Advice, ...] = ()
    vertices: int = 0
    triangles: int = 0
    joints: int = 0
    clips: tuple[ClipInfo, ...] = ()
    box: Box | None = None
    duration: float = 0.0
    """A sound's seconds."""
    size: tuple[int, int] = (0, 0)
    """An image's pixels, or those of a sky's face."""
    memory: int = 0
    """An estimate of the bytes that the engine holds while it is loaded."""
    side_files: tuple[str, ...] = ()
    """Other paths under the root that this verdict rests on, found or not."""
    code: str = ""
    """Of the reason. It is stable; the wording is the engine's."""
    remedy: str = ""
    """What to do about the reason."""
    note_advice: tuple[Advice, ...] = ()
    """The code and the remedy of each note, in order."""
    shared_textures: dict[str, int] = field(default_factory=dict, hash=False)
    """The bytes in `memory` of each texture that the engine holds once for all meshes, by its contents."""
    node_names: tuple[str, ...] = ()
    """Those by which a game can find a mesh's nodes, as the engine spells them."""
    files: dict[str, int] = field(default_factory=dict, compare=False)
    """The bytes of each file that a player downloads for it, by path. Judging a game fills it in."""

    @property
    def loads(self) -> bool:
        return self.reason is None
