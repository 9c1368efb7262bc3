"""What a game's `view` returns, and what the engine makes of each id in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from asset_studio.targets.ids import IdState, Meaning
from asset_studio.targets.rocco.slots import SlotTable
from asset_studio.targets.rocco.words import NOUNS
from asset_studio.targets.verdict import Kind

_INSTEAD = {
    Kind.MESH: "drawing the fallback",
    Kind.SKY: "drawing no sky",
    Kind.SOUND: "playing nothing",
    Kind.IMAGE: "drawing the checker",
    Kind.SHADER: "",
}
_ZERO = {Kind.MESH: "is the fallback", Kind.SOUND: "is no Sound", Kind.IMAGE: "names no Image"}
_BAD = {IdState.STALE: "is from an unloaded pack", IdState.UNKNOWN: "is not in the table"}


@dataclass(frozen=True, slots=True)
class Draw:
    """One mesh that a game's `view` asks for, by id."""

    mesh: int
    clip: int = 0
    """0 is the bind pose."""
    id: int = 0
    """The game's own number for this draw, which the log quotes."""


@dataclass(frozen=True, slots=True)
class Scene:
    """All that a game's `view` asks for in one frame, by id."""

    draws: Sequence[Draw] = ()
    sky: int = 0
    sounds: Sequence[int] = ()
    images: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Drawn:
    """What the engine draws for one `Draw`."""

    mesh: str
    """`primitive/fallback` for an id that names nothing."""
    clip: str | None = None
    """None is the bind pose."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A `Scene` with names in place of ids. None is no sky, silence, or the checker."""

    draws: tuple[Drawn, ...] = ()
    sky: str | None = None
    sounds: tuple[str | None, ...] = ()
    images: tuple[str | None, ...] = ()


def meaning_of(table: SlotTable, asset_id: int, draw_id: int = 0) -> Meaning:
    state, name = table.find(asset_id)
    if state is IdState.LIVE:
        return Meaning(state, name)
    kind = table.kind
    fault = _ZERO.get(kind) if state is IdState.ZERO else _BAD[state]
    line = f"{NOUNS[kind]} id {asset_id} {fault}; {_INSTEAD[kind]}" if fault and _INSTEAD[kind] else None
    if kind is Kind.MESH:
        line = f"{line} (first seen on draw id {draw_id})"
    _, fallback = table.find(0)
    return Meaning(state, fallback, name if state is IdState.STALE else None, line)
