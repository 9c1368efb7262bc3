"""A path as a web game's code spells it."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from urllib.parse import unquote

from asset_studio.formats.kind import Kind
from asset_studio.formats.table import FORMATS, suffix_of

HOLE = "\0"
"""Stands in a text for a part that is not known until the game runs."""

MEDIA_SUFFIXES = frozenset(
    (
        *(suffix for each in FORMATS if each.kind is not Kind.FILE for suffix in each.suffixes),
        *(".vrm", ".drc", ".mtl", ".splat", ".ksplat", ".spz", ".mp4", ".webm", ".ogv"),
        *(".ttf", ".otf", ".woff", ".woff2"),
    )
) - {".max", ".blend", ".basis"}  # these end names of properties more often than names of files
DATA_SUFFIXES = frozenset(
    (".json", ".bin", ".wasm", ".txt", ".csv", ".xml", ".glsl", ".vert", ".frag", ".wgsl", ".basis", ".cube")
)
_REMOTE = re.compile(r"[A-Za-z][A-Za-z0-9+.\-]*:|//")
_NO_ASSET_SERVER = re.compile(r"(?i)^(?!https?:|//)|draco|basis|\bapi\b|[?=]|//(www\.)?github\.com/(?!.*raw)")
_LONGEST = 1000


class Base(Enum):
    """What a path is relative to."""

    FILE = auto()
    """The source file, as in an import."""
    PAGE = auto()
    ROOT = auto()
    """The page or the assets folder: it goes to a library, which may put its own root before it."""
    ANY = auto()
    """It could not be followed to its loader, so any folder that the code names may come before it."""


class Certainty(IntEnum):
    """How sure it is that the game asks for a path."""

    MAYBE = auto()
    """It keeps its file in use, and is no fault if there is none."""
    OPTIONAL = auto()
    """The game runs without it, as without its icon."""
    LISTED = auto()
    """In a data file, which may list more than the game reads."""
    NAMED = auto()
    LOADED = auto()


@dataclass(frozen=True, slots=True)
class CodePath:
    """A path, or a pattern of paths, at the line that spells it."""

    file: str
    """Relative to the game folder."""
    line: int
    spelt: str
    """With a HOLE for each unknown part."""
    base: Base
    certainty: Certainty
    user: str = ""
    """The source file that loads it. Empty where it is only a piece of another path, or nobody's to mend."""
    group: int | str | None = None
    """Equal for the paths of one file that stand alike: in one list or object, or given to one function."""

    @property
    def pieces(self) -> tuple[str, ...]:
        return tuple(self.spelt.split(HOLE))

    @property
    def text(self) -> str:
        return self.spelt.replace(HOLE, "*")

    @property
    def is_whole(self) -> bool:
        return HOLE not in self.spelt

    @property
    def is_folder(self) -> bool:
        """Whether it stands for all that a folder holds."""
        return self.spelt.endswith(f"/{HOLE}")

    @property
    def from_file(self) -> bool:
        return self.base is Base.FILE

    @property
    def is_media(self) -> bool:
        return suffix_of(self.spelt) in MEDIA_SUFFIXES


def is_remote(text: str) -> bool:
    return bool(_REMOTE.match(text)) or "://" in text.partition("?")[0]


def is_remote_folder(text: str) -> bool:
    """Whether the game may put the names of its assets after `text`, and so ask another server for them."""
    return is_remote(text) and text.endswith(("/", HOLE)) and not _NO_ASSET_SERVER.search(text)


def local_path(text: str) -> str | None:
    """The path that a server is asked for. None where `text` is no path in the game, or says too little."""
    if len(text) > _LONGEST or "\n" in text or is_remote(text):
        return None
    path = re.split(r"[?#]", text, maxsplit=1)[0].strip().replace("\\", "/")
    path = re.sub(f"{HOLE}+", HOLE, HOLE.join(unquote(piece).replace(HOLE, "") for piece in path.split(HOLE)))
    if not re.search(r"\w", path) or "node_modules/" in path:
        return None
    if "/" not in path and "." not in path and HOLE not in path:
        return None
    return path
