"""One thing in a download that may become an asset, and what the user wants of it."""

from dataclasses import dataclass, field

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Source
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.sky.make import SkyOptions
from asset_studio.repair.step_files import GameAccess
from asset_studio.targets.verdict import Kind


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """Something in a download that may become an asset."""

    source: Source = field(repr=False)
    paths: tuple[str, ...]
    """One file, or a sky's six in the order of `FACES`."""
    stem: str
    kind: Kind
    """What it is taken for."""
    origin: str
    """Where it lies, as the user would spell it."""
    copies: tuple[str, ...] = ()
    """The same model in other formats, folded into this one."""
    can_be_sky: bool = False
    """For a single picture: whether the user may choose between a sky and an image."""
    problem: AssetError | None = None
    """Why it cannot be imported, where that is known without converting it."""
    twins: tuple[str, ...] = ()
    """The origins of identical files, which this one stands for."""
    kit: str = ""
    """The name of the zip or folder that it came with. A file that was picked alone has none."""
    tags: tuple[str, ...] = ()
    """Those that the user gave it in the library."""


@dataclass(frozen=True, slots=True)
class Conversion:
    """All that decides the bytes of the result."""

    candidate: Candidate
    kind: Kind
    lossy: bool = False
    sky: SkyOptions = field(default_factory=SkyOptions)
    steps: tuple[RecipeStep, ...] = ()
    """Those that are for another kind of asset are passed over."""
    only: frozenset[str] = frozenset()
    game: GameAccess = field(default_factory=GameAccess)
    brief: bool = False

    @property
    def request(self) -> Request:
        return Request(self.lossy, self.steps, self.only, self.game, self.brief)
