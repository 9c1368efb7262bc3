"""What the library's background work has found since it last reported."""

from dataclasses import dataclass, field

from asset_studio.jobs.background.updates import Bitmap
from asset_studio.project.library.items import ImportVerdict, Kit, LibraryItem


@dataclass(frozen=True, slots=True)
class Indexing:
    """How far the indexing has come."""

    left: int
    """The items still to be read."""
    total: int
    paused: bool


@dataclass(slots=True)
class LibraryUpdates:
    """One report to the window. None stands for a kit or an item that has gone."""

    kits: dict[str, Kit | None] = field(default_factory=dict)
    items: dict[str, LibraryItem | None] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)
    """The items whose thumbnails and verdicts so far no longer hold, though they have not changed."""
    verdicts: dict[str, ImportVerdict] = field(default_factory=dict)
    target: str = ""
    """The one that the verdicts are for."""
    bitmaps: dict[str, dict[int, Bitmap | None]] = field(default_factory=dict)
    """By key and size. A key with no size was not drawn, and must be asked for again if it still shows."""
    away: frozenset[str] = frozenset()
    indexing: Indexing | None = None
    busy: bool = False
    answered: int = 0
