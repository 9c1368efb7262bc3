"""What a kind of document must say about itself for the studio to edit, merge and undo it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, Protocol, TypeVar

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import Advice, AssetError

State = TypeVar("State")
TomlTable = Mapping[str, Any]

_PLACE = re.compile(r"(?P<what>.*) \(at (?:line (?P<line>\d+), column \d+|end of document)\)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Snapshot(Generic[State]):
    """One version of a document: its bytes, and what they say."""

    state: State
    data: bytes | None = None
    """None if there is no file."""
    table: TomlTable = field(default_factory=dict)
    """All that it holds, unknown keys included."""
    advice: tuple[Advice, ...] = ()


class Precedence(Enum):
    """Whose change stands where both changed the same thing."""

    OURS = auto()
    THEIRS = auto()
    BOTH = auto()
    """Theirs; but of an entry that we remove and they added to, their additions stay, with no conflict."""


@dataclass(frozen=True, slots=True)
class Merged(Generic[State]):
    """The result of a merge, and a phrase for each thing that both sides changed."""

    state: State
    conflicts: tuple[str, ...] = ()


class DocumentFormat(Protocol[State]):
    """Reads, writes and merges one kind of TOML document, whose content is an immutable `State`."""

    kind: str
    """Names it in the store's records, and starts its error codes."""
    empty: State
    """What no file says."""

    def read(self, data: bytes, path: str, known: Sequence[State] = ()) -> Snapshot[State]:
        """`known` are related versions, the closest first, by which a renamed entry is recognised."""

    def write(self, authored: Snapshot[State], state: State, path: str) -> Snapshot[State]:
        """`authored`, with only the lines changed that it takes to say `state`."""

    def merge(self, base: State, ours: State, theirs: State, side: Precedence) -> Merged[State]: ...

    def follow_rename(self, state: State, old: str, new: str, wanted: State) -> State:
        """Gives an asset its new name, except where `wanted` has the old one too."""


def parse_toml(data: bytes, kind: str) -> TomlTable:
    text, code, remedy = decode_text(data), f"{kind}-syntax", "Correct it in a text editor."
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        place = _PLACE.fullmatch(str(error))
        what = place["what"] if place else str(error)
        number = min(int(place["line"]), len(lines)) if place and place["line"] else len(lines)
        shown = lines[number - 1].strip()[:80]
        cause = f"line {number} is not valid TOML ({what[:1].lower()}{what[1:]}): {shown}"
        raise AssetError(code, cause, remedy) from error
    except (RecursionError, ValueError) as error:
        raise AssetError(code, "a value is too long or too deeply nested to read", remedy) from error
