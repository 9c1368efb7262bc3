"""Which asset is in which pack. A tick adds or removes it."""

from enum import StrEnum
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QComboBox

from asset_studio.core.text import format_bytes, plural
from asset_studio.project.catalogue import Status
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.packs.rows_model import download_cell
from asset_studio.ui.theme import colors, status_icon
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.cells import Cell, CellModel, Column, Index
from asset_studio.ui.widgets.tab_page import FOOTER_HEIGHT, OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_COLUMNS = (Column("Asset", 180), Column("Memory", 70, numeric=True), Column("Download", 76, numeric=True))


class Showing(StrEnum):
    """Which assets the matrix has rows for."""

    PACKED = "In a pack"
    SHARED = "In several packs"
    UNPACKED = "In no pack"
    ALL = "All assets"


class MatrixModel(CellModel):
    """Gives a row for each asset, with a tick under each pack that lists it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_COLUMNS)
        self.names: list[str] = []
        self._project = workspace.project
        self._editor = PackEditor(workspace)

    def show_names(self, names: list[str]) -> None:
        self.names = names
        packs = (Column(name, max(56, min(24 + 7 * len(name), 200))) for name in self._editor.state.by_name)
        self.show_columns((*_COLUMNS, *packs), len(names))

    def cell(self, row: int, column: int) -> Cell:
        name = self.names[row]
        if column == 0:
            return Cell(name, icon=status_icon(self._status(name)))
        if column == 1:
            memory = self._project.rehearsal.overview.memory(name)
            return Cell(format_bytes(memory) if memory else "", colors().dim)
        if column == 2:
            return download_cell(self._project.rehearsal.overview, name)
        pack = self.columns[column].title
        held = pack in self._editor.state.holders(name)
        return Cell(tip=f"{name} is {'in' if held else 'not in'} {pack}", checked=held)

    def _status(self, name: str) -> Status:
        replayer = self._project.rehearsal.replayer
        if (asset := replayer.asset_name(name)) in replayer.listed:
            return self._project.catalogue.status(asset)
        return Status.FINE if name in replayer.builtins else Status.FAILS

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() >= len(_COLUMNS) else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        return role == Qt.ItemDataRole.CheckStateRole and self.toggle(index)

    def toggle(self, index: Index) -> bool:
        if index.column() < len(_COLUMNS):
            return False
        name, pack = self.names[index.row()], self._editor.state.by_name[self.columns[index.column()].title]
        if rows := [row for row, each in enumerate(pack.assets) if each == name]:
            return self._editor.remove(pack.name, rows)
        return self._editor.add(pack.name, [name])


class Matrix(TabPage):
    """Shows which asset is in which pack, and changes that with a tick."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = MatrixModel(workspace)
        self.table = table = Table(
            self.model, "Which asset is in which pack", "None. The list above has other choices."
        )
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        table.chosen.connect(self._choose)
        table.add_actions(
            make_action(
                table, "Add or Remove", lambda: self.model.toggle(table.currentIndex()), None, "Space"
            )
        )
        self.showing = QComboBox()
        self.showing.setAccessibleName("Which assets to show")
        self.showing.addItems(list(Showing))
        self.showing.currentIndexChanged.connect(self.refresh_if_shown)
        self.tools = Strip(None, self.showing)
        self.summary = OneLine()
        self.body.addWidget(table, 1)
        self.body.addWidget(Strip(self.summary, height=FOOTER_HEIGHT))
        workspace.listen(workspace.project.catalogue.judged, lambda _: self._repaint())

    def refresh(self) -> None:
        overview = self.rehearsal.overview
        packed, listed = overview.state.packed, overview.replayer.listed
        everything = [*listed, *(name for name in packed if name not in listed)]
        groups = {
            Showing.ALL: everything,
            Showing.PACKED: [name for name in everything if name in packed],
            Showing.SHARED: [name for name, packs in packed.items() if len(packs) > 1],
            Showing.UNPACKED: [asset.name for asset in overview.unpacked()],
        }
        self.model.show_names(groups[Showing(self.showing.currentText())])
        unpacked = len(groups[Showing.UNPACKED])
        shared = sum(overview.replayer.asset_name(name) in listed for name in groups[Showing.SHARED])
        text = f"{plural(len(listed), 'asset')}: {len(listed) - unpacked:,} in a pack"
        text += f" ({shared:,} in several)" * bool(shared) + f", {unpacked:,} in no pack"
        unknown = len(overview.unknown_names())
        self.summary.say(text + f" · {plural(unknown, 'name')} not found" * bool(unknown))

    def _repaint(self) -> None:
        if self.isVisible():
            self.model.repaint()

    def _choose(self, row: int) -> None:
        if row < len(self.model.names):
            self.workspace.selection.select([self.rehearsal.replayer.asset_name(self.model.names[row])])
