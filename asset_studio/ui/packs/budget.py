"""What each pack costs alone: its own and its shared memory, and its slots against the capacities."""

from PySide6.QtWidgets import QSpinBox

from asset_studio.core.text import format_bytes
from asset_studio.project.catalogue import Status
from asset_studio.targets.ids import CAPACITY_FIELDS, IdTable
from asset_studio.targets.verdict import Kind
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.theme import colors, status_icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.cells import Cell, CellModel, Column
from asset_studio.ui.widgets.tab_page import OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_KINDS = (Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE)
_COLUMNS = (Column("Pack"), Column("Own", 62, numeric=True), Column("Shared", 62, numeric=True))


class BudgetModel(CellModel):
    """Gives each pack a row of its memory and slots."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_COLUMNS)
        self._rehearsal = workspace.project.rehearsal
        self._overview = self._rehearsal.overview
        self._tables: list[IdTable] = []

    def refresh(self) -> None:
        self._overview, tables = self._rehearsal.overview, self._rehearsal.run.tables
        self._tables = [tables[kind] for kind in _KINDS if kind in tables]
        slots = (Column(CAPACITY_FIELDS[table.kind].title(), 76, numeric=True) for table in self._tables)
        self.show_columns((*_COLUMNS, *slots), len(self._overview.state.packs))

    def cell(self, row: int, column: int) -> Cell:
        pack = self._overview.state.packs[row]
        if column == 0:
            return Cell(pack.name)
        usage = self._overview.usage(pack)
        if column < len(_COLUMNS):
            shared = self._overview.shared_memory(pack)
            memory = usage.memory - shared if column == 1 else shared
            return Cell(format_bytes(memory)) if memory else Cell("–", colors().dim)
        table = self._tables[column - len(_COLUMNS)]
        needed = usage.slots[table.kind]
        text = f"{needed} / {table.capacity}"
        tip = f"Alone it needs {needed} of {table.capacity} slots, {table.reserved} of them reserved"
        if needed > table.capacity:
            return Cell(text, colors().bad, status_icon(Status.FAILS), tip)
        return Cell(text, None if needed > table.reserved else colors().dim, tip=tip)


class Budget(TabPage):
    """Shows what each pack costs, and lets the user set the capacities."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self.model = BudgetModel(workspace)
        self.table = Table(self.model, "Memory and slots of each pack", "Each pack's cost will show here.")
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
        self._summary.say(
            f"Each pack alone. All together: {format_bytes(sum(map(overview.memory, state.packed)))}"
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
