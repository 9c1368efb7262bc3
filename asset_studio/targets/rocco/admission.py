"""What a Load makes of the names that are new to the host, all but which ids they get."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from asset_studio.targets.memory import unshared_memory
from asset_studio.targets.rocco.slots import SlotTable
from asset_studio.targets.steps import Entry
from asset_studio.targets.verdict import Kind, Verdict

_NO_SIZE = (0, 0)


@dataclass(slots=True)
class EntryColumns:
    """The names that take a slot of one table, in order, beside what their entries say."""

    names: list[str] = field(default_factory=list)
    durations: list[float] = field(default_factory=list)
    sizes: list[tuple[int, int]] = field(default_factory=list)


@dataclass(slots=True)
class Admission:
    """One Load's new names, sorted by what becomes of them.

    An edit to one pack moves the ids of all after it, but leaves their admissions good for the next replay.
    """

    failed: dict[str, Entry] = field(default_factory=dict)
    """For the rest of the run."""
    no_room: dict[str, Entry] = field(default_factory=dict)
    loading: dict[str, Verdict] = field(default_factory=dict)
    columns: dict[Kind, EntryColumns] = field(default_factory=dict)
    """For each table that a name needed room in, even one that then failed."""
    animated: list[str] = field(default_factory=list)
    memory: int = 0
    """But for the shared `textures`."""
    textures: list[tuple[str, int]] = field(default_factory=list)
    held: dict[str, None] = field(default_factory=dict)
    """All that the pack holds, new or not."""

    def add(self, name: str, kind: Kind, verdict: Verdict) -> None:
        columns = self.columns[kind]
        columns.names.append(name)
        columns.durations.append(verdict.duration)
        columns.sizes.append(_NO_SIZE if kind is Kind.SKY else verdict.size)
        self.loading[name] = verdict
        self.memory += unshared_memory(verdict)
        self.textures += verdict.shared_textures.items()
        if verdict.clips:
            self.animated.append(name)

    def fits(self, tables: Mapping[Kind, SlotTable]) -> bool:
        """Whether no name met a full table, or would now."""
        for kind, columns in self.columns.items():
            if len(columns.names) >= tables[kind].room:
                return False
        return not self.no_room
