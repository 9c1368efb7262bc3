"""What packs.toml says, as an immutable value. Each edit method returns a new one."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.project.file_names import numbered
from asset_studio.project.packs.budget import Budget
from asset_studio.project.packs.steps import PackCommand, StepCommands
from asset_studio.targets.registry import DEFAULT_TARGET, target_for

if TYPE_CHECKING:
    from asset_studio.targets.target import Target

SETTING_KEYS = ("target", "root", "base_url", "ignore", "decoders")
"""The keys above the first table, which are fields of `PackSet` too."""
DECODERS = ("draco", "meshopt", "ktx2")


@dataclass(frozen=True, slots=True)
class Pack:
    """A named list of assets that load and unload together."""

    name: str
    assets: tuple[str, ...] = ()
    """In the order asked, which decides the ids. A name may repeat, as it may in a Load."""
    moment: Moment = Moment.LEVEL
    budget: Budget | None = None
    identity: object = field(default_factory=object, compare=False, repr=False)
    """Outlives a rename, so that the pack's comments and its place in the rehearsal follow it."""
    extras: Mapping[str, object] = field(default_factory=dict, compare=False, repr=False)
    """Its unknown keys as last read, so that a merge sees that someone has added one."""


@dataclass(frozen=True, slots=True)
class Scenario:
    """A saved run of Loads and Unloads."""

    name: str
    steps: tuple[StepCommands, ...] = ()


@dataclass(frozen=True)
class PackSet:
    """A game's packs, with its settings, capacities and scenarios."""

    target: str = DEFAULT_TARGET
    capacity: Mapping[str, int] = field(default_factory=dict)
    """Only those that the game sets, by the Launch's field names: meshes, skies, sounds, images."""
    packs: tuple[Pack, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    root: str | None = None
    """The assets folder, from the game's. Without one it is `assets`, else the game's folder itself."""
    base_url: str | None = None
    """What a web game's URLs have before an asset's path."""
    ignore: tuple[str, ...] = ()
    """Patterns of the files under the root that are no assets."""
    decoders: tuple[str, ...] = ()
    """Those of `DECODERS` that a web game registers."""

    @cached_property
    def by_name(self) -> Mapping[str, Pack]:
        return {pack.name: pack for pack in self.packs}

    @cached_property
    def packed(self) -> Mapping[str, tuple[str, ...]]:
        """Each asset name that a pack lists, with the packs that list it."""
        found: dict[str, tuple[str, ...]] = {}
        shared: dict[str, list[str]] = {}
        for pack in self.packs:
            alone = (pack.name,)
            for name in dict.fromkeys(pack.assets):
                if found.setdefault(name, alone) is not alone:
                    shared.setdefault(name, []).append(pack.name)
        found.update({name: (*found[name], *others) for name, others in shared.items()})
        return found

    def engine(self, name: str | None = None) -> "Target":
        """The game's target, or the one named, as the game has set it up."""
        return target_for(name or self.target, self.base_url, frozenset(self.decoders))

    def holders(self, name: str) -> tuple[str, ...]:
        """The names of the packs that list this asset."""
        return self.packed.get(name, ())

    def pack(self, name: str) -> Pack | None:
        return self.by_name.get(name)

    def scenario(self, name: str) -> Scenario | None:
        return next((each for each in self.scenarios if each.name == name), None)

    def free_pack_name(self, wanted: str) -> str:
        return next(name for name in numbered(wanted) if name not in self.by_name)

    def pack_name_fault(self, name: str) -> str | None:
        """Why a pack cannot be given this name, or None if it can."""
        if not name.strip():
            return "A pack needs a name"
        return f'There is already a pack called "{name}"' if name in self.by_name else None

    def with_target(self, target: str) -> "PackSet":
        return replace(self, target=target)

    def with_capacity(self, table: str, slots: int | None) -> "PackSet":
        """None goes back to the engine's default."""
        if slots is None:
            return replace(self, capacity={key: each for key, each in self.capacity.items() if key != table})
        return replace(self, capacity={**self.capacity, table: slots})

    def with_lists(self, lists: Mapping[str, Iterable[str]]) -> "PackSet":
        """Gives packs these assets, in one pass. Those that are new go at the end."""
        changed = {
            name: replace(self.by_name.get(name) or Pack(name), assets=tuple(assets))
            for name, assets in lists.items()
        }
        return replace(self, packs=tuple({**self.by_name, **changed}.values())) if changed else self

    def create_pack(self, name: str, assets: Iterable[str] = ()) -> "PackSet":
        self._require_free(name)
        return replace(self, packs=(*self.packs, Pack(name, tuple(assets))))

    def duplicate_pack(self, name: str) -> "PackSet":
        """The copy is the last pack."""
        original = self._require(name)
        copy = Pack(self.free_pack_name(f"{name}-copy"), original.assets, original.moment, original.budget)
        return replace(self, packs=(*self.packs, copy))

    def rename_pack(self, old: str, new: str) -> "PackSet":
        """Scenarios follow."""
        if new == old:
            return self
        self._require_free(new)
        renamed = self._change(old, lambda pack: replace(pack, name=new))
        scenarios = (replace(each, steps=rename_in_steps(each.steps, {old: new})) for each in self.scenarios)
        return replace(renamed, scenarios=tuple(scenarios))

    def delete_packs(self, names: Collection[str]) -> "PackSet":
        """Scenarios lose the commands that name them."""
        return replace(
            self,
            packs=tuple(pack for pack in self.packs if pack.name not in names),
            scenarios=tuple(replace(each, steps=_without(each.steps, names)) for each in self.scenarios),
        )

    def set_moment(self, pack: str, moment: Moment) -> "PackSet":
        return self._change(pack, lambda old: replace(old, moment=moment))

    def set_budget(self, pack: str, budget: Budget | None) -> "PackSet":
        return self._change(pack, lambda old: replace(old, budget=budget))

    def set_assets(self, pack: str, names: Iterable[str]) -> "PackSet":
        return self._change(pack, lambda old: replace(old, assets=tuple(names)))

    def add_assets(self, pack: str, names: Iterable[str], row: int | None = None) -> "PackSet":
        """Adds those that the pack lacks, before `row` or at the end. Creates the pack if need be."""
        if pack not in self.by_name:
            return self.create_pack(pack, dict.fromkeys(names))
        old = self.by_name[pack].assets
        held = set(old)
        at = len(old) if row is None else row
        fresh = (name for name in dict.fromkeys(names) if name not in held)
        return self.set_assets(pack, (*old[:at], *fresh, *old[at:]))

    def remove_rows(self, pack: str, rows: Iterable[int]) -> "PackSet":
        gone = set(rows)
        kept = (name for row, name in enumerate(self._require(pack).assets) if row not in gone)
        return self.set_assets(pack, kept)

    def move_rows(self, pack: str, rows: Iterable[int], before: int) -> "PackSet":
        """Gathers `rows`, in their order, in front of the row that is now at `before`."""
        old = self._require(pack).assets
        moved = set(rows)
        order = sorted(range(len(old)), key=lambda row: (before, 0) if row in moved else (row, 1))
        return self.set_assets(pack, (old[row] for row in order))

    def set_row(self, pack: str, row: int, name: str) -> "PackSet":
        old = self._require(pack).assets
        return self.set_assets(pack, (*old[:row], name, *old[row + 1 :]))

    def rename_asset(self, old: str, new: str, but_in: Collection[str] = ()) -> "PackSet":
        """In every pack that lists it."""
        packs = (self.by_name[name] for name in self.holders(old) if name not in but_in)
        return self.with_lists(
            {pack.name: [new if name == old else name for name in pack.assets] for pack in packs}
        )

    def remove_assets(self, names: Collection[str]) -> "PackSet":
        """From every pack."""
        packs = (self.by_name[holder] for holder in {each for name in names for each in self.holders(name)})
        return self.with_lists(
            {pack.name: [name for name in pack.assets if name not in names] for pack in packs}
        )

    def with_scenario(self, scenario: Scenario) -> "PackSet":
        """Replaces the scenario of that name where it stands, or adds it at the end."""
        scenarios = {each.name: each for each in self.scenarios} | {scenario.name: scenario}
        return replace(self, scenarios=tuple(scenarios.values()))

    def delete_scenario(self, name: str) -> "PackSet":
        return replace(self, scenarios=tuple(each for each in self.scenarios if each.name != name))

    def _change(self, name: str, change: Callable[[Pack], Pack]) -> "PackSet":
        old = self._require(name)
        return replace(self, packs=tuple(change(pack) if pack is old else pack for pack in self.packs))

    def _require(self, name: str) -> Pack:
        if name not in self.by_name:
            raise AssetError("unknown-pack", f'there is no pack called "{name}"')
        return self.by_name[name]

    def _require_free(self, name: str) -> None:
        if fault := self.pack_name_fault(name):
            raise AssetError("bad-pack-name", fault, "Choose another name.")


def renames_between(old: PackSet, new: PackSet) -> dict[str, str]:
    """The new name of each renamed pack, by its old one."""
    was = {pack.identity: pack.name for pack in old.packs}
    return {
        was[pack.identity]: pack.name for pack in new.packs if was.get(pack.identity, pack.name) != pack.name
    }


def rename_in_steps(steps: Iterable[StepCommands], renames: Mapping[str, str]) -> tuple[StepCommands, ...]:
    return tuple(tuple(PackCommand(verb, renames.get(pack, pack)) for verb, pack in step) for step in steps)


def _without(steps: Iterable[StepCommands], packs: Collection[str]) -> tuple[StepCommands, ...]:
    pruned = ((step, tuple(command for command in step if command.pack not in packs)) for step in steps)
    return tuple(left for step, left in pruned if left or not step)
