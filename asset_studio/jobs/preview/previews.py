"""What is shown of an asset. A preview comes from a worker, so it must pickle, and hold all of it decoded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from asset_studio.core.arrays import Pixels
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.material import Picture
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import Image
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.render.camera import Vector
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.sky import PreparedSky
from asset_studio.targets.target import EngineView


@dataclass(frozen=True, eq=False)
class Preview:
    """What is shown of an asset. On its own, a file with nothing to show, or one that cannot be read."""

    error: AssetError | None = field(default=None, kw_only=True)
    """Why the file itself is not shown."""
    file_size: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class MeshPreview(Preview):
    """A mesh as it was authored, and as the engine will draw it."""

    authored: PreparedModel | None
    """None if there is no file, or it does not decode."""
    engine: PreparedModel | None
    view: EngineView
    advice: tuple[Advice, ...] = ()
    """What our own reading of the file found."""
    memory: int = 0
    swatches: Mapping[Picture, Pixels] = field(default_factory=dict)

    @property
    def shown(self) -> PreparedModel | None:
        """As authored, or else what the engine draws in its place."""
        return self.authored or self.engine

    @property
    def model(self) -> Model | None:
        return self.shown.model if self.shown else None

    def skipped_in(self, clip: Clip) -> frozenset[int]:
        """The `index` of each channel that the engine does not play, in a file that it loads."""
        return frozenset(channel for index, channel in self.view.skipped_channels if index == clip.index)


@dataclass(frozen=True, eq=False)
class SkyPreview(Preview):
    """A sky to look around in, and what is wrong with its faces."""

    prepared: PreparedSky
    faces: Mapping[str, Pixels]
    """Small copies of those that decode."""
    size: tuple[int, int]
    """The size that most faces have."""
    faults: Mapping[str, str]
    """By face: missing, unreadable or odd-sized."""
    bad_seams: tuple[tuple[str, str], ...]
    damaged: Mapping[str, AssetError]
    """Faces that are there and do not decode."""


@dataclass(frozen=True, eq=False)
class SoundPreview(Preview):
    """A sound to draw and to play."""

    waveform: Waveform


@dataclass(frozen=True, eq=False)
class ImagePreview(Preview):
    """A picture to zoom into."""

    image: Image
    levels: tuple[Pixels, ...]
    """The pixels, then copies each half as wide as the last."""
    has_alpha: bool
    enlarged: Pixels | None = None
    """A small drawing, drawn again at a size that stays sharp when zoomed into."""


@dataclass(frozen=True, eq=False)
class TextPreview(Preview):
    """The start of a text file."""

    text: str
    remarks: Sequence[str]
    """How `text` departs from the file."""


@dataclass(frozen=True, eq=False)
class PackPreview(Preview):
    """Several meshes, laid out side by side."""

    meshes: Mapping[str, MeshPreview]
    offsets: Sequence[Vector]
    sky: str | None
    left_out: int = 0
    """Meshes past the limits, and those with nothing to show."""
    failures: tuple[AssetError, ...] = ()
    """Of the meshes that are left out because they cost a worker."""


def damage_since(last: Preview, new: Preview) -> AssetError | None:
    """What keeps `new` from replacing `last`, a preview of the same asset: the file may be half written."""
    if last.error:
        return None
    if isinstance(last, SkyPreview) and isinstance(new, SkyPreview):
        return next((error for face, error in new.damaged.items() if face in last.faces), None)
    return new.error
