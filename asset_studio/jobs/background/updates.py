"""What the background work has found since it last reported."""

from collections.abc import Callable
from dataclasses import dataclass, field

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Source
from asset_studio.jobs.background.queue import Remaining
from asset_studio.project.facts import Facts
from asset_studio.targets.looks.report import LookReport
from asset_studio.targets.verdict import Scan, Verdict

THUMBNAIL_SIZE = 256


@dataclass(frozen=True, slots=True)
class Bitmap:
    """A thumbnail's pixels, ready to show: RGBA, alpha not premultiplied."""

    width: int
    height: int
    data: bytes


OnBitmap = Callable[[Bitmap | None], object]


@dataclass(slots=True)
class Updates:
    """One report from the background to the window.

    Take it in this order: the scan and the changed names, then the rest, which is newer.
    """

    generation: int
    """Counts the restarts. But for `replies`, updates from an earlier one are about another target."""
    scan: Scan | None = None
    source: Source | None = None
    """The root as it was opened for that scan."""
    changed: set[str] = field(default_factory=set)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    facts: dict[str, Facts] = field(default_factory=dict)
    looks: dict[str, LookReport | None] = field(default_factory=dict)
    bitmaps: dict[str, dict[int, Bitmap | None]] = field(default_factory=dict)
    """By name and size. A name with no size was not drawn, and must be asked for again if it still shows."""
    replies: list[tuple[OnBitmap, Bitmap | None]] = field(default_factory=list)
    """For files outside the game."""
    problems: list[AssetError] = field(default_factory=list)
    remaining: Remaining | None = None
    busy: bool = False
    answered: int = 0
    """How many requests had been read by then."""

    def note_change(self, name: str) -> None:
        self.changed.add(name)
        for found in (self.verdicts, self.facts, self.looks, self.bitmaps):
            found.pop(name, None)
