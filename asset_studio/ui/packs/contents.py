"""The selected pack's rows, and all that can be done with them."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox

from asset_studio.core.moments import Moment
from asset_studio.core.text import format_bytes, plural
from asset_studio.targets.ids import CAPACITY_FIELDS
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.packs.name_field import NameField
from asset_studio.ui.packs.rows_model import NAME, STATUS, RowsModel
from asset_studio.ui.packs.transfer import CopiesFiles, names_in
from asset_studio.ui.widgets.basic import make_action, tool_button
from asset_studio.ui.widgets.pack_menu import PackMenu
from asset_studio.ui.widgets.tab_page import FOOTER_HEIGHT, OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace


class Contents(TabPage):
    """Lets the user edit the selected pack's names."""

    def __init__(self, workspace: Workspace, view_action: QAction) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self.model = RowsModel(workspace)
        self.table = table = Table(self.model, "Assets in the pack", row_height=26)
        table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        table.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        table.setDragDropOverwriteMode(False)
        table.setDefaultDropAction(Qt.DropAction.MoveAction)
        table.setMouseTracking(True)
        CopiesFiles(table)
        self._make_actions()

        self.field = NameField(self.rehearsal)
        self.field.setPlaceholderText("Add by name, or paste lines")
        self.field.setAccessibleName("Add an asset to the pack by name")
        self.moment = QComboBox()
        self.moment.setAccessibleName("When the pack loads")
        self.moment.setToolTip("When it loads: as the game initialises, as its level opens, or in a tick")
        self.moment.addItems([moment.title() for moment in Moment])
        buttons = map(tool_button, (self.up_action, self.down_action, self.remove_action, view_action))
        self.tools = Strip(self.field, self.moment, *buttons)
        self.summary = OneLine()
        self.body.addWidget(table, 1)
        self.body.addWidget(Strip(self.summary, height=FOOTER_HEIGHT))

        table.chosen.connect(self._choose)
        table.clicked.connect(self._on_clicked)
        table.entered.connect(self._on_hovered)
        table.selectionModel().selectionChanged.connect(self._on_rows_selected)
        self.model.placed.connect(self._select_names)
        self.field.entered.connect(self.add)
        self.moment.activated.connect(self._set_moment)
        workspace.selection.pack_changed.connect(self.refresh_if_shown)
        workspace.selection.changed.connect(self._follow_selection)
        workspace.background.thumbnails_ready.connect(self._on_thumbnails)

    def refresh(self) -> None:
        current = self.workspace.selection.pack
        old, pack = self.model.pack, None if current is None else self._editor.state.pack(current)
        selected = set(self._selected_names())
        self.model.show_pack(pack)
        if pack is None or old is None or pack.identity is not old.identity:
            self.table.scrollToTop()
            self._select_names(self.workspace.selection.names)
        elif pack.assets != old.assets and selected != set(self._selected_names()):
            self._select_names(selected)
        self.table.empty_hint = (
            "This pack is empty.\nDrag assets here, type a name above, or paste lines."
            if pack
            else "A pack is a list of assets that load and unload together.\nDrag assets here to start one."
        )
        self.moment.setVisible(pack is not None and self.workspace.project.target.traits.has_moments)
        self.moment.setCurrentIndex(list(Moment).index(pack.moment) if pack else 0)
        self._on_rows_selected()

    def show_row(self, row: int) -> None:
        if 0 <= row < len(self.model.names):
            self.table.select_rows([row])
            self._choose(row)

    def add(self, names: Sequence[str], row: int | None = None) -> None:
        """To the selected pack, or to a new one if there is none."""
        if names:
            self._editor.add(self._pack_name, names, row)
            self._select_names(names)

    def _make_actions(self) -> None:
        table = self.table
        self.suggest_action = make_action(
            table, "Use the Nearest Name", self._use_nearest, "auto-fix", "Alt+Return"
        )
        self.retype_action = make_action(table, "Retype Name", self._retype, "pencil-outline", "F2")
        self.up_action = make_action(table, "Move Up", lambda: self._shift(-1), "arrow-up", "Alt+Up")
        self.down_action = make_action(table, "Move Down", lambda: self._shift(1), "arrow-down", "Alt+Down")
        self.cut_action = make_action(table, "Cut", self._cut, "content-cut", "Ctrl+X")
        self.copy_action = make_action(table, "Copy", self._copy, "content-copy", "Ctrl+C")
        self.paste_action = make_action(table, "Paste", self._paste, "content-paste", "Ctrl+V")
        self.remove_action = make_action(table, "Remove from Pack", self._remove, "minus", "Del")
        self.move_menu = PackMenu("Move to", self.workspace, self, self._move_to, but_current=True)
        self.copy_menu = PackMenu("Copy to", self.workspace, self, self._copy_to, but_current=True)
        table.add_actions(self.suggest_action, self.retype_action, None, self.up_action, self.down_action)
        table.add_actions(self.move_menu.menuAction(), self.copy_menu.menuAction(), None)
        table.add_actions(self.cut_action, self.copy_action, self.paste_action, None, self.remove_action)

    def _on_rows_selected(self) -> None:
        rows = self.table.rows
        for action in self.table.actions():
            if action is not self.paste_action and not action.isSeparator():
                action.setEnabled(bool(rows))
        fault = None
        if len(rows) == 1 and rows[0] < len(self.model.names):
            self.suggest_action.setEnabled(self.model.suggestion(rows[0]) is not None)
            fault = self.model.fault(rows[0])
        # The Status column is narrow, so the footer spells out the selected row's failure.
        if fault:
            self.summary.say(fault, "bad")
        else:
            self.summary.say(self._summary(self.model.pack.name) if self.model.pack else "")

    def _summary(self, name: str) -> str:
        # Not the model's overview: a hidden page's may still be that of another target.
        overview, tables = self.rehearsal.overview, self.rehearsal.run.tables
        if (pack := overview.state.pack(name)) is None:
            return ""
        usage = overview.usage(pack)
        parts = [pack.name, plural(len(pack.assets), "name")]
        if usage.memory:
            shared = overview.shared_memory(pack)
            memory = f"{format_bytes(usage.memory)} in memory"
            parts.append(f"{memory}, {format_bytes(shared)} of it shared" if shared else memory)
        if usage.download:
            parts.append(f"{format_bytes(usage.download)} to download")
        parts += (
            f"{CAPACITY_FIELDS.get(kind, 'shaders')} {slots}/{tables[kind].capacity}"
            for kind, slots in usage.slots.items()
            if slots > tables[kind].reserved
        )
        return " · ".join(parts)

    @property
    def _pack_name(self) -> str:
        current = self.workspace.selection.pack
        return self._editor.state.free_pack_name("pack") if current is None else current

    def _selected_names(self) -> list[str]:
        return [self.model.names[row] for row in self.table.rows]

    def _select_names(self, names: Collection[str]) -> None:
        wanted = set(names)
        self.table.select_rows(row for row, name in enumerate(self.model.names) if name in wanted)

    def _choose(self, row: int) -> None:
        asset_name = self.rehearsal.replayer.asset_name
        if names := list(dict.fromkeys(map(asset_name, self._selected_names()))):
            current = asset_name(self.model.names[row])
            self.workspace.selection.select(names, current if current in names else names[0])

    def _follow_selection(self) -> None:
        names = self.workspace.selection.names
        if set(map(self.rehearsal.replayer.asset_name, self._selected_names())) != set(names):
            self._select_names(names)

    def _on_thumbnails(self, names: frozenset[str]) -> None:
        if (
            not names.isdisjoint(map(self.rehearsal.replayer.asset_name, self.model.names))
            and self.isVisible()
        ):
            self.model.repaint()

    def _offers_fix(self, index: QModelIndex) -> bool:
        return index.column() == STATUS and self.model.suggestion(index.row()) is not None

    def _on_hovered(self, index: QModelIndex) -> None:
        shape = Qt.CursorShape.PointingHandCursor if self._offers_fix(index) else Qt.CursorShape.ArrowCursor
        self.table.viewport().setCursor(shape)

    def _on_clicked(self, index: QModelIndex) -> None:
        if self._offers_fix(index) and self.table.rows == [index.row()]:
            self._use_nearest()

    def _use_nearest(self) -> None:
        fixes = {row: near.name for row in self.table.rows if (near := self.model.suggestion(row))}
        if fixes and self._editor.respell(self._pack_name, fixes):
            self.workspace.selection.select(list(dict.fromkeys(fixes.values())))
            self._select_names(fixes.values())

    def _retype(self) -> None:
        index = self.model.index(self.table.currentIndex().row(), NAME)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _shift(self, by: int) -> None:
        rows = self.table.rows
        before = max(rows[0] - 1, 0) if by < 0 else min(rows[-1] + 2, len(self.model.names))
        self._editor.reorder(self._pack_name, rows, before)
        first = before - sum(row < before for row in rows)
        self.table.select_rows(range(first, first + len(rows)))

    def _copy(self) -> None:
        QApplication.clipboard().setMimeData(names_to_mime(self._selected_names()))

    def _cut(self) -> None:
        self._copy()
        self._remove()

    def _paste(self) -> None:
        if mime := QApplication.clipboard().mimeData():
            self.add(names_in(mime), self.table.rows[-1] + 1 if self.table.rows else None)

    def _remove(self) -> None:
        rows = self.table.rows
        if self._editor.remove(self._pack_name, rows) and self.model.names:
            self.table.select_rows([min(rows[0], len(self.model.names) - 1)])

    def _move_to(self, pack: str) -> None:
        self._editor.move(self._pack_name, self.table.rows, pack)

    def _copy_to(self, pack: str) -> None:
        self._editor.add(pack, self._selected_names())

    def _set_moment(self, index: int) -> None:
        self._editor.set_moment(self._pack_name, list(Moment)[index])
