"""The list of packs. A tick loads one in the rehearsal."""

from typing import Any

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView

from asset_studio.core.text import capitalised, format_bytes, plural
from asset_studio.project.catalogue import Status
from asset_studio.project.packs.state import Pack, renames_between
from asset_studio.project.packs.steps import PackCommand, Verb
from asset_studio.ui.copy_as_roc import copy_as_roc
from asset_studio.ui.pack_editor import PackEditor, import_dropped
from asset_studio.ui.packs.transfer import CopiesFiles, RowsMime, TakesNames, names_in
from asset_studio.ui.theme import colors, icon, status_icon
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.cells import Cell, Column, Index
from asset_studio.ui.widgets.dialogs import ask_text
from asset_studio.ui.widgets.tab_page import FOOTER_HEIGHT, OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_NAME, _FAILURES, _MEMORY = range(3)
_Flag = Qt.ItemFlag
_WIDTHS = (200, 320)
_SCROLL_BAR = 10


class PackListModel(TakesNames):
    """Gives each pack a row, ticked while it is loaded."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            (Column("Pack"), Column("Failures", 70, fits=True), Column("Memory", 70, numeric=True, fits=True))
        )
        self._workspace = workspace
        self._rehearsal = workspace.project.rehearsal
        self._editor = PackEditor(workspace)
        self._overview, self._run = self._rehearsal.overview, self._rehearsal.run

    def refresh(self) -> None:
        self._overview, self._run = self._rehearsal.overview, self._rehearsal.run
        self.show_rows(len(self._overview.state.packs))

    def pack(self, row: int) -> Pack:
        return self._overview.state.packs[row]

    def cell(self, row: int, column: int) -> Cell:
        pack = self.pack(row)
        if column == _NAME:
            return Cell(pack.name, checked=pack.name in self._run.host.manifests, editable_text=pack.name)
        usage = self._overview.usage(pack)
        if column == _MEMORY:
            tip = f"{format_bytes(usage.memory)} in memory, {format_bytes(usage.download)} to download"
            return Cell(format_bytes(usage.memory), colors().dim, tip=tip) if usage.memory else Cell()
        if not usage.failures:
            excess = self._overview.over_budget(pack)
            return (
                Cell(icon=icon("download-off", colors().bad), tip=capitalised(excess)) if excess else Cell()
            )
        tip = f"{plural(usage.failures, 'name does', 'names do')} not load"
        return Cell(str(usage.failures), colors().bad, status_icon(Status.FAILS), tip)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.ItemIsDropEnabled
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDropEnabled
        return flags | _Flag.ItemIsUserCheckable | _Flag.ItemIsEditable if index.column() == _NAME else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        name = self.pack(index.row()).name
        if role == Qt.ItemDataRole.CheckStateRole:
            self._rehearsal.set_loaded([name], Qt.CheckState(value) is Qt.CheckState.Checked)
            return True
        return value != name and self._editor.rename(name, str(value).strip())

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        """Below the last pack, a drop makes a new one."""
        pack = self.pack(parent.row()).name if parent.isValid() else self._editor.state.free_pack_name("pack")
        if import_dropped(self._workspace, data, pack):
            return True
        if isinstance(data, RowsMime) and action is Qt.DropAction.MoveAction:
            return self._editor.move(data.pack, data.rows, pack)
        added = self._editor.add(pack, names_in(data))
        if not isinstance(data, RowsMime):
            self._workspace.selection.select_pack(pack)
        return added


class PackList(TabPage):
    """Lets the user make, pick and load packs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self._known = self._editor.state
        self.model = PackListModel(workspace)
        hint = "No packs yet.\nPress +, or drag assets here."
        self.table = table = Table(self.model, "Packs", hint, header=False, row_height=26)
        table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        table.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        table.setDragEnabled(False)
        table.setDragDropOverwriteMode(True)
        CopiesFiles(table)
        table.chosen.connect(lambda row: workspace.selection.select_pack(self.model.pack(row).name))

        self.new_action = make_action(self, "New Pack…", self.ask_new_pack, "plus", "Ctrl+N")
        self.tick_action = make_action(
            table, "Load or Unload Pack", self._toggle, "checkbox-marked-outline", "Space"
        )
        self.again_action = make_action(table, "Send Load Again", self._load_again, "reload")
        self.view_action = make_action(table, "View Whole Pack", self._view, "eye-outline", "Ctrl+Return")
        self.rename_action = make_action(table, "Rename Pack", self._rename, "pencil-outline", "F2")
        self.duplicate_action = make_action(
            table, "Duplicate Pack", self._duplicate, "content-copy", "Ctrl+D"
        )
        self.delete_action = make_action(table, "Delete Pack", self._delete, "trash-can-outline", "Del")
        self.pack_actions = (
            self.tick_action,
            self.again_action,
            self.view_action,
            self.rename_action,
            self.duplicate_action,
            self.delete_action,
        )
        self._roc_action = make_action(table, "Copy as Roc", self._copy_as_roc, "code-braces")
        table.add_actions(
            *self.pack_actions[:3], None, self.new_action, *self.pack_actions[3:], None, self._roc_action
        )

        buttons = (self.new_action, self.duplicate_action, self.delete_action)
        self._summary = OneLine()
        self.body.addWidget(Strip(text_label("Packs", "heading"), None, *map(tool_button, buttons)))
        self.body.addWidget(table, 1)
        self.body.addWidget(Strip(self._summary, height=FOOTER_HEIGHT))
        workspace.selection.pack_changed.connect(self.refresh)
        # Even while the list is hidden, the selected pack must be one that exists.
        workspace.listen(workspace.project.packs.changed, self._keep_a_pack_selected)
        self._keep_a_pack_selected()
        self.refresh()

    def sizeHint(self) -> QSize:
        """With room for the longest name, within reason."""
        needed = sum(map(self.table.width_of, (_NAME, _FAILURES, _MEMORY)))
        return QSize(min(max(needed + _SCROLL_BAR, _WIDTHS[0]), _WIDTHS[1]), super().sizeHint().height())

    @property
    def selected(self) -> list[str]:
        return [self.model.pack(row).name for row in self.table.rows]

    def refresh(self) -> None:
        state, host = self._editor.state, self.rehearsal.run.host
        self.model.refresh()
        current = self.workspace.selection.pack
        if current not in self.selected:
            self.table.select_rows(row for row, pack in enumerate(state.packs) if pack.name == current)
        for action in (*self.pack_actions, self._roc_action):
            action.setEnabled(current in state.by_name)
        loaded = f"{len(host.manifests)} of {len(state.packs)} loaded · {format_bytes(host.memory)}"
        self._summary.say(loaded if host.manifests else "Tick a pack to load it" if state.packs else "")

    def ask_new_pack(self, assets: tuple[str, ...] = ()) -> None:
        def create(name: str) -> None:
            if self._editor.create(name.strip(), assets):
                self.workspace.selection.select_pack(name.strip())

        def fault(name: str) -> str | None:
            return self._editor.state.pack_name_fault(name.strip())

        ask_text(self, "New pack", "Name", self._editor.state.free_pack_name("pack"), create, fault)

    def _keep_a_pack_selected(self) -> None:
        old, state = self._known, self._editor.state
        self._known = state
        current = self.workspace.selection.pack
        if current is None or current not in state.by_name:
            row = next((row for row, pack in enumerate(old.packs) if pack.name == current), 0)
            neighbour = state.packs[min(row, len(state.packs) - 1)].name if state.packs else None
            self.workspace.selection.select_pack(renames_between(old, state).get(current or "", neighbour))

    def _toggle(self) -> None:
        self.rehearsal.set_loaded(self.selected, not all(map(self.rehearsal.is_loaded, self.selected)))

    def _load_again(self) -> None:
        if self.selected:
            self.rehearsal.record(tuple(PackCommand(Verb.LOAD, pack) for pack in self.selected))

    def _view(self) -> None:
        if (pack := self.workspace.selection.pack) is not None:
            self.workspace.pack_preview_requested.emit(pack)

    def _rename(self) -> None:
        if self.table.rows:
            index = self.model.index(self.table.currentIndex().row(), _NAME)
            self.table.setFocus()
            self.table.setCurrentIndex(index)
            self.table.edit(index)

    def _duplicate(self) -> None:
        if self._editor.duplicate(self.selected):
            self.workspace.selection.select_pack(self._editor.state.packs[-1].name)

    def _delete(self) -> None:
        packs = self.selected
        self.table.clearSelection()
        self._editor.delete(packs)

    def _copy_as_roc(self) -> None:
        if (pack := self.workspace.selection.pack) is not None:
            copy_as_roc(self.workspace, pack)
