"""One kind's id table. An id is `generation * 65536 + slot`."""

from collections.abc import Sequence
from functools import cached_property

from asset_studio.targets.ids import IdSlot, IdState
from asset_studio.targets.rocco.capacity import MOST_SLOTS
from asset_studio.targets.rocco.words import NOUNS, PLURALS
from asset_studio.targets.verdict import Kind

GENERATION = 65536


class SlotTable:
    """Gives out the ids of one kind. A slot is made when first needed, so a large capacity costs nothing."""

    def __init__(self, kind: Kind, capacity: int, builtins: tuple[str, ...] = ()) -> None:
        self.kind = kind
        self.noun = NOUNS[kind]
        self.capacity = capacity
        self.most = MOST_SLOTS
        self.reserved = len(builtins) or 1
        self.used = self.reserved
        self.stale: dict[int, str] = {}
        self._names: list[str | None] = [*builtins] or [None]
        self._later_ids: dict[int, int] = {}
        """By slot, once it has been freed. Until then its id is its number."""
        self._free: list[int] = []

    @property
    def full(self) -> bool:
        return self.used >= self.capacity

    @property
    def room(self) -> int:
        return self.capacity - self.used

    @cached_property
    def full_reason(self) -> str:
        if self.kind is Kind.SHADER:
            return "the Shader asset table is full"
        count = self.capacity if self.kind is Kind.MESH else self.capacity - 1
        return f"the {self.noun} table is full at {count} {PLURALS[self.kind]}"

    def __len__(self) -> int:
        return len(self._names)

    def slot(self, slot: int) -> IdSlot:
        asset_id = self._later_ids.get(slot, slot)
        return IdSlot(slot, asset_id // GENERATION, asset_id, self._names[slot])

    def slot_of(self, asset_id: int) -> IdSlot:
        generation, slot = divmod(asset_id, GENERATION)
        return IdSlot(slot, generation, asset_id, self.stale.get(asset_id))

    def take_all(self, names: Sequence[str]) -> Sequence[int]:
        """The most recently freed slots, then the next unused ones. There must be room."""
        self.used += len(names)
        if not (free := len(self._free)):
            return self._append(names)
        return [*map(self._reuse, names[:free]), *self._append(names[free:])]

    def release(self, asset_id: int, name: str) -> None:
        slot = asset_id % GENERATION
        self.stale[asset_id] = name
        self._names[slot] = None
        self._later_ids[slot] = (asset_id + GENERATION) % (GENERATION * GENERATION)
        self._recycle(slot)

    def end_step(self) -> None:
        """Called after each step's commands."""

    def find(self, asset_id: int) -> tuple[IdState, str | None]:
        """What an id names now, or named before it went stale."""
        if asset_id == 0:
            return IdState.ZERO, self._names[0]
        slot = asset_id % GENERATION
        name = self._names[slot] if slot < len(self._names) else None
        if asset_id == self._later_ids.get(slot, slot):
            return (IdState.UNKNOWN, None) if name is None else (IdState.LIVE, name)
        if self.reserved <= slot < self.capacity and 0 < asset_id < GENERATION * GENERATION:
            return IdState.STALE, self.stale.get(asset_id)
        return IdState.UNKNOWN, None

    def _append(self, names: Sequence[str]) -> range:
        first = len(self._names)
        self._names += names
        return range(first, len(self._names))

    def _reuse(self, name: str) -> int:
        slot = self._free.pop()
        self._names[slot] = name
        self.stale.pop(self._later_ids[slot], None)  # its generation has wrapped
        return self._later_ids[slot]

    def _recycle(self, slot: int) -> None:
        self._free.append(slot)
        self.used -= 1


class ShaderTable(SlotTable):
    """Gives out Shader ids, lowest slot first.

    The engine blocks a freed one for some frames; here, for one step.
    """

    def __init__(self, kind: Kind, capacity: int) -> None:
        super().__init__(kind, capacity)
        self._blocked: list[int] = []

    def end_step(self) -> None:
        self._free = sorted(self._free + self._blocked, reverse=True)
        self.used -= len(self._blocked)
        self._blocked.clear()

    def _recycle(self, slot: int) -> None:
        self._blocked.append(slot)
