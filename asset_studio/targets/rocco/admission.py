"""What a Load makes of its names, apart from the ids that they get.

An edit to one pack moves the ids of all after it. Their admissions hold, and only need placing again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from asset_studio.targets.memory import unshared_memory
from asset_studio.targets.rocco.slots import SlotTable
from asset_studio.targets.steps import ClipEntry, Entry, Manifest
from asset_studio.targets.verdict import Kind, Verdict

_NO_SIZE = (0, 0)


class Arrival(Struct, frozen=True, gc=False):
    """A name that takes a slot."""

    kind: Kind
    verdict: Verdict
    at: int
    """Among those of its kind in this Load."""
    clips_before: int


@dataclass(slots=True)
class Admission:
    """One Load's names, sorted by what becomes of them."""

    names: Sequence[str] = ()
    known: list[str] = field(default_factory=list)
    """Those that the host had settled before."""
    new: dict[str, Arrival | Entry] = field(default_factory=dict)
    """With the entry itself where no slot is taken, which then holds for the rest of the run."""
    no_room: dict[str, Entry] = field(default_factory=dict)
    by_kind: dict[Kind, list[str]] = field(default_factory=dict)
    """The arrivals of each table that a name needed room in, even one that then failed."""
    held: dict[str, None] = field(default_factory=dict)
    """All that the pack holds, new or not."""
    clips: int = 0
    memory: int = 0
    """But for the shared `textures`."""
    textures: list[tuple[str, int]] = field(default_factory=list)

    def add(self, name: str, kind: Kind, verdict: Verdict) -> None:
        alike = self.by_kind[kind]
        self.new[name] = Arrival(kind, verdict, len(alike), self.clips)
        self.held[name] = None
        alike.append(name)
        self.clips += len(verdict.clips)
        self.memory += unshared_memory(verdict)
        self.textures += verdict.shared_textures.items()

    def holds(self, tables: Mapping[Kind, SlotTable], settled: Mapping[str, object]) -> bool:
        """Whether the same names are new to this host, and none met a full table or would now."""
        for kind, names in self.by_kind.items():
            if len(names) >= tables[kind].room:
                return False
        is_same = settled.keys().isdisjoint(self.new) and all(map(settled.__contains__, self.known))
        return is_same and not self.no_room


class RunAdmission(Struct, eq=False):
    """An admission in one run. It makes an entry only when asked, since few of a replay's are looked at."""

    admission: Admission
    ids: Mapping[Kind, Sequence[int]] = {}
    first_clip: int = 0
    earlier: Sequence["RunAdmission"] = ()
    """Of each of the admission's `known` names."""

    def entry(self, name: str) -> Entry:
        """Of one of its new names."""
        if isinstance(arrival := self.admission.new[name], Entry):
            return arrival
        kind, verdict = arrival.kind, arrival.verdict
        numbered = enumerate(verdict.clips, self.first_clip + arrival.clips_before)
        clips = tuple([ClipEntry(clip.name, at, clip.duration) for at, clip in numbered])
        size = _NO_SIZE if kind is Kind.SKY else verdict.size
        return Entry(name, self.ids[kind][arrival.at], clips, verdict.duration, size)

    def entries(self) -> tuple[Entry, ...]:
        admission = self.admission
        found = admission.no_room | {name: self.entry(name) for name in admission.new}
        found |= {name: each.entry(name) for name, each in zip(admission.known, self.earlier, strict=True)}
        return tuple(map(found.__getitem__, admission.names))


class LazyManifest(Manifest):
    """Makes its entries when they are first read."""

    _placement: RunAdmission

    def __init__(self, pack: str, placement: RunAdmission) -> None:
        object.__setattr__(self, "pack", pack)
        object.__setattr__(self, "_placement", placement)

    def __len__(self) -> int:
        return len(self._placement.admission.names)

    def __getattr__(self, name: str) -> tuple[Entry, ...]:
        if name != "entries":
            raise AttributeError(name)
        object.__setattr__(self, name, self._placement.entries())
        return self.entries
