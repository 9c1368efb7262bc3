"""What is read from a game's code, in the same shapes for every language."""

from collections.abc import Mapping
from dataclasses import dataclass

MISSING, WRONG_CASE = NOT_FOUND = "code-missing-file", "code-letter-case"


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    """A line of the game's code that names an asset or a pack."""

    file: str
    """Relative to the game folder."""
    line: int
    text: str
    exact: bool = True
    """False where the name is built from pieces, and could be another's."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass(frozen=True, slots=True)
class CodeFinding:
    """Something wrong at a line of the game's code."""

    code: str
    file: str
    """Relative to the game folder."""
    line: int
    """0 for the file as a whole."""
    message: str
    remedy: str = ""
    fails: bool = False
    asset: str | None = None
    """The asset that it is about, if there is one."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True, slots=True, order=True)
class SourceRemark:
    """Something to tell the user about a line of the source."""

    file: str
    """Relative to the game folder."""
    line: int
    """0 where it is about the whole file."""
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.line else f"{self.file}: {self.message}"


@dataclass(frozen=True, slots=True)
class SourcePack:
    """A pack as the game's source loads it."""

    name: str
    assets: tuple[str, ...]
    file: str
    line: int
    varies: bool = False
    """Whether the game may ask for only some of the assets."""
    exported: bool = False
    """Whether it is just as an export wrote it."""


@dataclass(frozen=True, slots=True)
class GameSource:
    """All that was read from a game's code."""

    files: tuple[str, ...]
    exported: tuple[str, ...]
    """Those of the files that an export wrote."""
    packs: tuple[SourcePack, ...]
    capacity: Mapping[str, int]
    """Those that `launch` sets."""
    capacity_known: bool
    """Whether this is a whole game, and every capacity not in `capacity` is the engine's default."""
    unresolved: tuple[SourceRemark, ...]
    """The Loads that cannot be worked out, and the files that cannot be read."""
    remarks: tuple[SourceRemark, ...]
