"""What a host that gives out ids shows of them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from asset_studio.targets.verdict import Kind

CAPACITY_FIELDS = {Kind.MESH: "meshes", Kind.SKY: "skies", Kind.IMAGE: "images", Kind.SOUND: "sounds"}
"""The keys of `[capacity]` in packs.toml, in the order that they are checked."""


class IdState(StrEnum):
    """How an id stands to its table."""

    LIVE = "live"
    ZERO = "zero"
    STALE = "stale"
    UNKNOWN = "unknown"


class IdSlot(NamedTuple):
    """One place in an id table."""

    slot: int
    generation: int
    id: int
    """For a free slot, the id that its next asset will get."""
    name: str | None
    """None while the slot is free."""


@dataclass(frozen=True, slots=True)
class Meaning:
    """What the engine does with an id."""

    state: IdState
    name: str | None
    """What it draws or plays: the asset, `primitive/fallback`, or nothing."""
    was: str | None = None
    """The name that a stale id had."""
    line: str | None = None
    """What the engine logs the first time that it meets this id."""


class IdTable(Protocol):
    """One kind's slots, as a run has left them."""

    kind: Kind
    noun: str
    """What the engine calls one asset of the kind."""
    capacity: int
    most: int
    """The largest capacity that the engine starts with."""
    reserved: int
    used: int
    """Slots in use, the reserved ones included, to compare with `capacity`."""
    stale: dict[int, str]
    """Each id that was given out and then unloaded, with the name that it had."""

    @property
    def full(self) -> bool: ...

    def __len__(self) -> int:
        """The slots that have been needed so far, the reserved ones included."""

    def slot(self, slot: int) -> IdSlot: ...

    def slot_of(self, asset_id: int) -> IdSlot:
        """The slot and generation that a stale id stands for."""
