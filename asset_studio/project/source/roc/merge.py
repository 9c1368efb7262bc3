"""Lays what the game's source says over the packs."""

from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.project.source.findings import GameSource, SourcePack
from asset_studio.project.source.roc.platform import default_capacity
from asset_studio.project.source.roc.reader import read_game_source

_NAMES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class PackChange:
    """How one pack of the source differs from that of packs.toml."""

    pack: SourcePack
    before: tuple[str, ...] | None
    """The assets of the pack of that name, if there is one."""

    @property
    def kind(self) -> str:
        return "new" if self.before is None else "same" if self.before == self.pack.assets else "changed"

    @property
    def summary(self) -> str:
        """Of the source's list, as against the pack's."""
        assets = self.pack.assets
        if self.before is None or self.before == assets:
            return plural(len(assets), "asset")
        differences = (("adds", assets, set(self.before)), ("drops", self.before, set(assets)))
        parts = [
            f"{verb} {_some(names)}"
            for verb, these, those in differences
            if (names := [name for name in dict.fromkeys(these) if name not in those])
        ]
        return " and ".join(parts) or "lists the same names in another order"


def require_roc_game(project: Project) -> None:
    if project.target.traits.language != "roc":
        cause = f"Roc is for rocco games, and the target is {project.target.name}"
        raise AssetError("wrong-target", cause, "Choose a rocco target, or export JSON.")


def source_of(project: Project) -> GameSource:
    """Reads the game's .roc files, on any thread."""
    require_roc_game(project)
    game = project.location.game
    source = game and read_game_source(game, [asset.name for asset in project.catalogue.assets])
    if not source or not source.files:
        remedy = "Name the folder that holds main.roc."
        cause = "it holds no .roc file" if game else "Roc is not read from a zip or a URL"
        raise AssetError("no-source", cause, remedy, str(game or project.location.root))
    return source


def pack_changes(state: PackSet, source: GameSource) -> list[PackChange]:
    return [PackChange(pack, old.assets if (old := state.pack(pack.name)) else None) for pack in source.packs]


def capacity_changes(state: PackSet, source: GameSource) -> dict[str, tuple[int, int]]:
    """For each table whose size differs: its slots in the packs, then in the source."""
    ours, theirs = ({**default_capacity(), **each.capacity} for each in (state, source))
    tables = {**state.capacity, **source.capacity} if source.capacity_known else source.capacity
    sizes = {table: (ours[table], theirs[table]) for table in tables}
    return {table: pair for table, pair in sizes.items() if pair[0] != pair[1]}


def merged(state: PackSet, source: GameSource, replace_packs: bool = True) -> PackSet:
    """Packs and capacities that the source does not name stay as they are."""
    for table, slots in source.capacity.items():
        if replace_packs or table not in state.capacity:
            state = state.with_capacity(table, slots)
    taken = ("new", "changed") if replace_packs else ("new",)
    changes = pack_changes(state, source)
    return state.with_lists({each.pack.name: each.pack.assets for each in changes if each.kind in taken})


def _some(names: list[str]) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:_NAMES_SHOWN])
    return f"{shown} and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else shown
