"""What a format's reader is given, and what it gives."""

from dataclasses import dataclass, field

from asset_studio.core.audio import Audio
from asset_studio.core.images import Image
from asset_studio.core.sources import Source


@dataclass(frozen=True, slots=True)
class InputFile:
    """One file to read, and how."""

    data: bytes = field(repr=False)
    path: str
    source: Source
    """Where its side files are."""
    stops: float = 0.0
    """The exposure, for a picture that holds light."""
    enough: int | None = None
    """A picture may come scaled down to no less than this a side, where that is quicker."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file holds: the bytes of a glTF file, pixels or samples."""

    content: bytes | Image | Audio = field(repr=False)
    losses: tuple[str, ...] = ()
    """A sentence on each thing in the file that `content` lacks."""
    notes: tuple[str, ...] = ()
    """A sentence on each guess that was made, such as which file was taken for a texture."""
