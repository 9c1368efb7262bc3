"""What a game sends to a host, and what one step of it gives back.

The records are msgspec structs because a replay makes tens of thousands of them between two frames.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from asset_studio.core.events import FAILED, LOADED, AssetEvent
from asset_studio.core.moments import Moment
from asset_studio.targets.verdict import Kind, Verdict

VerdictOf = Callable[[str], Verdict | None]


@dataclass(frozen=True, slots=True)
class Load:
    """Asks the host for a pack's assets."""

    pack: str
    assets: Sequence[str] = ()
    moment: Moment = Moment.LEVEL
    """Only the web host reads it."""


@dataclass(frozen=True, slots=True)
class Unload:
    """Tells the host that a pack is no longer needed."""

    pack: str


Command = Load | Unload


class LogLine(Struct, frozen=True, gc=False):
    """One line of a host's log, with what it is about."""

    text: str
    code: str
    pack: str | None = None
    name: str | None = None
    """The asset that the line is about."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class PastedLine:
    """What a line from a running game's log is about."""

    code: str
    """As in a host's `LogLine`."""
    pack: str | None = None
    name: str | None = None
    words: str | None = None
    """The REASON or the NOTE."""
    kind: Kind | None = None
    """The table that `id` belongs to. None for a clip id."""
    id: int | None = None


class ClipEntry(Struct, frozen=True, gc=False):
    """One clip of a loaded mesh."""

    name: str
    id: int
    duration: float


class Entry(Struct, frozen=True, gc=False):
    """One name of a Load, and what it got."""

    name: str
    id: int = 0
    """Always 0 on the web, which has `url` instead."""
    clips: tuple[ClipEntry, ...] = ()
    duration: float = 0.0
    size: tuple[int, int] = (0, 0)
    failure: str | None = None
    """Why it did not load: "missing", "failed", "full" or, on the web, "refused"."""
    reason: str | None = None
    url: str = ""


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a Load returns: an entry for each of its names."""

    pack: str
    entries: tuple[Entry, ...]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def resolve(self, name: str) -> int:
        """The id of a name of any kind, or 0."""
        return next((entry.id for entry in self.entries if entry.name == name), 0)

    def clip(self, mesh: str, name: str) -> int:
        """The id of a mesh's first clip of that name, or 0, which is the bind pose."""
        clips = next((entry.clips for entry in self.entries if entry.name == mesh), ())
        return next((clip.id for clip in clips if clip.name == name), 0)


class PendingEvent(Struct, frozen=True, gc=False):
    """An event before anyone has asked for it."""

    path: str
    reason: str | None
    refused: bool = False

    def event(self, root: str) -> AssetEvent:
        name = LOADED if self.reason is None else FAILED
        return AssetEvent(name, self.path, "" if self.refused else root + self.path, self.reason)


@dataclass(frozen=True, slots=True)
class Step:
    """What one frame's Loads and Unloads gave."""

    manifests: tuple[Manifest, ...]
    log: tuple[LogLine, ...]
    _root: str = field(repr=False)
    _outcomes: Sequence[PendingEvent] = field(repr=False)

    @property
    def events(self) -> tuple[AssetEvent, ...]:
        return tuple(outcome.event(self._root) for outcome in self._outcomes)
