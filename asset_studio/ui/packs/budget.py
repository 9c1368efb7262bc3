"""What each pack costs alone: its memory, its download against its budget, and its slots."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QSpinBox

from asset_studio.core.text import capitalised, format_bytes
from asset_studio.project.catalogue import Status
from asset_studio.project.packs.state import Pack
from asset_studio.targets.ids import CAPACITY_FIELDS, IdTable
from asset_studio.targets.verdict import Kind
from asset_studio.ui.gzip_sizes import GzipSizes
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.packs.download import typed_budget
from asset_studio.ui.theme import colors, status_icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.cells import Cell, CellModel, Column, Index
from asset_studio.ui.widgets.tab_page import OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_KINDS = (Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE)
_COLUMNS = (
    Column("Pack", 80, share=0.14),
    Column("Memory", 62, numeric=True),
    Column("Shared", 62, numeric=True),
    Column("Download", 72, numeric=True),
    Column("Gzipped", 64, numeric=True),
    Column("Budget", 80, numeric=True),
)
_PACK, _MEMORY, _SHARED, _DOWNLOAD, _GZIPPED, BUDGET = range(len(_COLUMNS))


class BudgetModel(CellModel):
    """Gives each pack a row of its memory, download and slots. Its budget can be edited."""

    def __init__(self, workspace: Workspace, gzipped: GzipSizes) -> None:
        super().__init__(_COLUMNS)
        self._editor, self._gzipped = PackEditor(workspace), gzipped
        self._rehearsal = workspace.project.rehearsal
        self._overview = self._rehearsal.overview
        self._tables: list[IdTable] = []

    def refresh(self) -> None:
        self._overview, tables = self._rehearsal.overview, self._rehearsal.run.tables
        self._tables = [tables[kind] for kind in _KINDS if kind in tables]
        slots = (
            Column(CAPACITY_FIELDS[table.kind].title(), 76, numeric=True, fits=True) for table in self._tables
        )
        self.show_columns((*_COLUMNS, *slots), len(self._overview.state.packs))

    def cell(self, row: int, column: int) -> Cell:
        pack = self._overview.state.packs[row]
        if column == _PACK:
            return Cell(pack.name)
        if column == BUDGET:
            return self._budget_cell(pack)
        usage = self._overview.usage(pack)
        if column == _GZIPPED:
            return _bytes_cell(self._gzipped.total(self._overview.files(pack.assets)))
        if column == _SHARED:
            return _bytes_cell(self._overview.shared_memory(pack), "of its memory is held by other packs too")
        if column < len(_COLUMNS):
            return _bytes_cell(usage.memory if column == _MEMORY else usage.download)
        table = self._tables[column - len(_COLUMNS)]
        needed = usage.slots[table.kind]
        text = f"{needed} / {table.capacity}"
        tip = f"Alone it needs {needed} of {table.capacity} slots, {table.reserved} of them reserved"
        if needed > table.capacity:
            return Cell(text, colors().bad, status_icon(Status.FAILS), tip)
        return Cell(text, None if needed > table.reserved else colors().dim, tip=tip)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == BUDGET else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        return self._editor.set_budget(self._overview.state.packs[index.row()].name, typed_budget(str(value)))

    def _budget_cell(self, pack: Pack) -> Cell:
        if pack.budget is None:
            return Cell("–", colors().dim, tip="No budget. Double-click to set one.", editable_text="")
        text = pack.budget.text
        if excess := self._overview.over_budget(pack):
            return Cell(
                text, colors().bad, status_icon(Status.FAILS), capitalised(excess), editable_text=text
            )
        return Cell(text, editable_text=text)


def _bytes_cell(size: int | None, meaning: str = "") -> Cell:
    """None is a size that is being worked out."""
    if not size:
        return Cell("…" if size is None else "–", colors().dim)
    return Cell(format_bytes(size), tip=f"{format_bytes(size)} {meaning}".strip())


class BudgetPage(TabPage):
    """Shows what each pack costs, and lets the user set the budgets and the capacities."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self.model = BudgetModel(workspace, GzipSizes(self, workspace, self.refresh_if_shown))
        self.table = Table(self.model, "What each pack costs", "Each pack's cost will show here.")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        self.table.chosen.connect(
            lambda row: workspace.selection.select_pack(self._editor.state.packs[row].name)
        )
        self.capacities = {kind: self._spin_box(kind) for kind in _KINDS}
        self._labels = {kind: text_label(CAPACITY_FIELDS[kind], "dim") for kind in _KINDS}
        pairs = (widget for kind in _KINDS for widget in (self._labels[kind], self.capacities[kind]))
        self._capacity_strip = Strip(text_label("Capacity", "heading"), None, *pairs)
        self._capacity_strip.row.setSpacing(6)
        self._summary = OneLine()
        self.tools = Strip(self._summary)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self._capacity_strip)

    def refresh(self) -> None:
        self.model.refresh()
        state, tables, overview = self._editor.state, self.rehearsal.run.tables, self.rehearsal.overview
        memory, download = overview.memory_of(state.packed), sum(overview.files(state.packed).values())
        self._summary.say(
            f"All packs: {format_bytes(memory)} in memory, {format_bytes(download)} to download"
        )
        self._capacity_strip.setVisible(bool(tables))
        for kind, box in self.capacities.items():
            box.setVisible(kind in tables)
            self._labels[kind].setVisible(kind in tables)
            if kind in tables:
                box.blockSignals(True)
                # A value from the file that the engine would refuse is still shown, so that it can be mended.
                table = tables[kind]
                slots = state.capacity.get(CAPACITY_FIELDS[kind], table.capacity)
                slots = max(-table.most, min(slots, 10 * table.most))
                box.setRange(min(slots, max(table.reserved, 2)), max(slots, table.most))
                box.setValue(slots)
                box.blockSignals(False)

    def _spin_box(self, kind: Kind) -> QSpinBox:
        box = QSpinBox()
        box.setAccessibleName(f"Capacity of {CAPACITY_FIELDS[kind]}")
        box.setToolTip(f"Launch.capacity.{CAPACITY_FIELDS[kind]}, the reserved slots included")
        box.setKeyboardTracking(False)
        box.setFixedWidth(68)
        box.valueChanged.connect(lambda slots: self._editor.set_capacity(CAPACITY_FIELDS[kind], slots))
        return box
