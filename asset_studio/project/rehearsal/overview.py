"""What each pack costs when it is loaded alone, and how the packs overlap."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from asset_studio.core.text import format_bytes
from asset_studio.project.packs.state import Pack, PackSet
from asset_studio.project.rehearsal.replay import Replayer
from asset_studio.targets.memory import memory_together
from asset_studio.targets.steps import Entry
from asset_studio.targets.verdict import Asset, Kind, Verdict


@dataclass(frozen=True, slots=True)
class Usage:
    """What one pack costs when it is loaded alone."""

    entries: tuple[Entry, ...]
    """Its Manifest on a fresh host. Empty if the engine would not start."""
    memory: int
    slots: Mapping[Kind, int]
    """The slots that it needs in each table, the reserved ones included, even past the capacity."""
    failures: int
    download: int
    """The bytes of its files, as they are on disk."""


class Overview:
    """Tells what each pack costs, for one version of the packs and verdicts. Each is worked out on demand."""

    def __init__(self, replayer: Replayer, state: PackSet) -> None:
        self.replayer = replayer
        self.state = state
        self._usage: dict[str, Usage] = {}
        self._other_holders: dict[str, Mapping[str, Sequence[str]]] = {}

    def after_edit(self, state: PackSet) -> "Overview":
        """The overview of another version of the packs. It keeps what is known of those left as they were."""
        edited = Overview(self.replayer, state)
        if state.capacity == self.state.capacity:
            known = self._usage.copy()  # a thread may be adding to it
            edited._usage = {
                name: each for name, each in known.items() if state.pack(name) is self.state.pack(name)
            }
        return edited

    def after_verdicts(self, names: frozenset[str]) -> "Overview":
        """The overview once these assets have new verdicts. It keeps what is known of the other packs."""
        later, asset_name = Overview(self.replayer, self.state), self.replayer.asset_name
        later._usage = {
            name: each
            for name, each in self._usage.copy().items()
            if names.isdisjoint(map(asset_name, self.state.by_name[name].assets))
        }
        return later

    def usage(self, pack: Pack) -> Usage:
        if pack.name not in self._usage:
            self._usage[pack.name] = self._measure(pack)
        return self._usage[pack.name]

    def other_holders(self, pack: Pack) -> Mapping[str, Sequence[str]]:
        """Its names that other packs list too, with those packs. After an edit, `holders` is slower."""
        if pack.name not in self._other_holders:
            names, found = set(pack.assets), defaultdict(list)
            for other in self.state.packs:
                for name in names.intersection(other.assets) if other.name != pack.name else ():
                    found[name].append(other.name)
            self._other_holders[pack.name] = dict(found)
        return self._other_holders[pack.name]

    def shared_memory(self, pack: Pack) -> int:
        """Of its assets that another pack lists too, and of the textures that it shares with another."""
        own = self._loading(name for name in pack.assets if name not in self.other_holders(pack))
        textures = {key: size for verdict in own for key, size in verdict.shared_textures.items()}
        common = sum(size for key, size in textures.items() if self._texture_packs[key] > 1)
        return self.usage(pack).memory - memory_together(own) + common

    def memory_of(self, names: Iterable[str]) -> int:
        """Of these pack entries, loaded at once."""
        return memory_together(self._loading(names))

    def over_budget(self, pack: Pack) -> str | None:
        """By how much its download is past its budget, and which files are largest."""
        download = self.usage(pack).download
        if pack.budget is None or download <= pack.budget.bytes:
            return None
        most, largest = pack.budget.bytes, Counter(self.files(pack.assets)).most_common(3)
        return (
            f"its download is {format_bytes(download)}, which is {format_bytes(download - most)} "
            f"past its budget of {format_bytes(most)}. "
            f"Largest: {', '.join(f'{path} ({format_bytes(size)})' for path, size in largest)}"
        )

    def memory(self, name: str) -> int:
        verdict = self.replayer.catalogue.verdict(self.replayer.asset_name(name))
        return verdict.memory if verdict and verdict.loads else 0

    def files(self, names: Iterable[str]) -> dict[str, int]:
        """The bytes of each file that these pack entries download, by path. A side file is there once."""
        files: dict[str, int] = {}
        for name in names:
            if verdict := self.replayer.catalogue.verdict(self.replayer.asset_name(name)):
                files |= verdict.files
        return files

    def unpacked(self) -> list[Asset]:
        packed = set(map(self.replayer.asset_name, self.state.packed))
        return [asset for name, asset in self.replayer.listed.items() if name not in packed]

    def unknown_names(self) -> list[str]:
        """Those in packs that are neither an asset's nor the engine's own."""
        replayer = self.replayer
        return [
            name
            for name in self.state.packed
            if replayer.asset_name(name) not in replayer.listed and name not in replayer.builtins
        ]

    def _loading(self, names: Iterable[str]) -> list[Verdict]:
        verdicts = map(self.replayer.catalogue.verdict, map(self.replayer.asset_name, dict.fromkeys(names)))
        return [verdict for verdict in verdicts if verdict and verdict.loads]

    @cached_property
    def _texture_packs(self) -> Counter[str]:
        """How many packs hold each shared texture."""
        return Counter(
            key
            for pack in self.state.packs
            for key in {key for verdict in self._loading(pack.assets) for key in verdict.shared_textures}
        )

    def _measure(self, pack: Pack) -> Usage:
        run = self.replayer.play_alone(self.state, pack)
        entries = tuple(run.entries)
        names = dict.fromkeys(pack.assets)
        needed = slots_needed(self.replayer, names)
        return Usage(
            entries,
            self.memory_of(names),
            {kind: table.reserved + needed[kind] for kind, table in run.tables.items()},
            len({entry.name for entry in entries if entry.failure}),
            sum(self.files(names).values()),
        )


def slots_needed(replayer: Replayer, names: Iterable[str]) -> Counter[Kind]:
    """How many of these distinct names would take a slot in each table, given room."""
    verdicts = ((name, replayer.catalogue.verdict(name)) for name in names if name in replayer.listed)
    return Counter(
        replayer.listed[name].kind for name, verdict in verdicts if verdict is None or verdict.loads
    )
