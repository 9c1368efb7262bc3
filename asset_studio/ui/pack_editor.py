"""Each edit of the packs, as one named step of the history."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QMimeData

from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.core.text import plural
from asset_studio.project.packs.budget import parse_budget
from asset_studio.project.packs.state import PackSet, Scenario
from asset_studio.ui.mime import library_keys_from_mime, names_from_mime, paths_from_mime
from asset_studio.ui.workspace import Workspace


class PackEditor:
    """Each method tells whether it changed anything."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def state(self) -> PackSet:
        return self._workspace.project.packs.state

    def create(self, name: str, assets: Sequence[str] = ()) -> bool:
        return self._do(f"Create pack {name}", lambda state: state.create_pack(name, dict.fromkeys(assets)))

    def rename(self, old: str, new: str) -> bool:
        if done := self._do(f"Rename pack {old} to {new}", lambda state: state.rename_pack(old, new)):
            self._workspace.pack_renamed.emit(old)
        return done

    def duplicate(self, packs: Sequence[str]) -> bool:
        def change(state: PackSet) -> PackSet:
            for pack in packs:
                state = state.duplicate_pack(pack)
            return state

        return self._do(f"Duplicate {_some(packs, 'pack')}", change)

    def delete(self, packs: Sequence[str]) -> bool:
        return self._do(f"Delete {_some(packs, 'pack')}", lambda state: state.delete_packs(set(packs)))

    def set_moment(self, pack: str, moment: Moment) -> bool:
        return self._do(f"Set the moment of {pack} to {moment}", lambda state: state.set_moment(pack, moment))

    def set_budget(self, pack: str, text: str) -> bool:
        """An empty text takes the budget away."""
        label = f"Set the budget of {pack} to {text}" if text else f"Remove the budget of {pack}"
        return self._do(label, lambda state: state.set_budget(pack, parse_budget(text) if text else None))

    def add(self, pack: str, names: Sequence[str], row: int | None = None) -> bool:
        held = set(found.assets) if (found := self.state.pack(pack)) else set()
        fresh = [name for name in dict.fromkeys(names) if name not in held]
        if names and not fresh:
            self._workspace.notify(f"{pack} already holds {_some(names)}")
        return self._do(f"Add {_some(fresh)} to {pack}", lambda state: state.add_assets(pack, fresh, row))

    def remove(self, pack: str, rows: Collection[int]) -> bool:
        label = f"Remove {_some(self._names(pack, rows))} from {pack}"
        return self._do(label, lambda state: state.remove_rows(pack, rows))

    def reorder(self, pack: str, rows: Collection[int], before: int) -> bool:
        label = f"Move {_some(self._names(pack, rows))} within {pack}"
        return self._do(label, lambda state: state.move_rows(pack, rows, before))

    def move(self, source: str, rows: Collection[int], pack: str) -> bool:
        names = self._names(source, rows)
        return source != pack and self._do(
            f"Move {_some(names)} to {pack}",
            lambda state: state.add_assets(pack, names).remove_rows(source, rows),
        )

    def respell(self, pack: str, names: dict[int, str]) -> bool:
        """Gives rows other names. A row whose new name the pack already holds is dropped."""

        def change(state: PackSet) -> PackSet:
            repeats = []
            for row, name in names.items():
                assets = state.by_name[pack].assets
                if name in assets and assets[row] != name:
                    repeats.append(row)
                state = state.set_row(pack, row, name)
            return state.remove_rows(pack, repeats)

        old = _some(self._names(pack, names))
        new = f" to {next(iter(names.values()))}" if len(names) == 1 else ""
        return self._do(f"Change {old}{new} in {pack}", change)

    def set_capacity(self, table: str, slots: int) -> bool:
        return self._do(
            f"Set the capacity of {table} to {slots}", lambda state: state.with_capacity(table, slots)
        )

    def save_scenario(self, scenario: Scenario) -> bool:
        return self._do(f"Save scenario {scenario.name}", lambda state: state.with_scenario(scenario))

    def delete_scenario(self, name: str) -> bool:
        return self._do(f"Delete scenario {name}", lambda state: state.delete_scenario(name))

    def _names(self, pack: str, rows: Collection[int]) -> list[str]:
        return [self.state.by_name[pack].assets[row] for row in sorted(rows)]

    def _do(self, label: str, change: Callable[[PackSet], PackSet]) -> bool:
        try:
            state = change(self.state)
        except AssetError as error:
            self._workspace.notify(str(error))
            return False
        return state != self.state and self._workspace.do(label, self._workspace.project.packs.edit(state))


def import_dropped(workspace: Workspace, mime: QMimeData, pack: str | None, row: int | None = None) -> bool:
    """Has the library's items and the files in a drag imported. False if it holds neither."""
    from asset_studio.jobs.importing.batch import PackPlace

    if things := outside_things(mime):
        place = PackPlace(pack, row, tuple(names_from_mime(mime))) if pack else None
        # After the drop has ended, or the program that it came from would hang on a dialog.
        workspace.tasks.post(lambda: workspace.bring_requested.emit(things, place))
    return bool(things)


def outside_things(mime: QMimeData) -> list[str]:
    return library_keys_from_mime(mime) + paths_from_mime(mime)


def _some(names: Sequence[str], noun: str = "asset") -> str:
    return names[0] if len(names) == 1 else plural(len(names), noun)
