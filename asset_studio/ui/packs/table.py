"""The table that the packs and rehearsal panels are built from: only the cells on screen are worked out."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from asset_studio.core.text import printable
from asset_studio.ui.theme import colors, theme
from asset_studio.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT = 26

_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_TIP_ROLE = int(_Role.ToolTipRole)


class Column(NamedTuple):
    title: str
    width: int = 0
    """0 shares what the others leave."""
    numeric: bool = False


class Cell(NamedTuple):
    text: str = ""
    color: str | None = None
    icon: QIcon | None = None
    tip: str | None = None
    """Defaults to the text, which may not all fit."""
    marked: bool = False
    checked: bool | None = None
    editable_text: str | None = None

    def roles(self, numeric: bool = False) -> dict[int, Any]:
        roles: dict[int, Any] = {
            _Role.DisplayRole: printable(self.text),
            _Role.AccessibleTextRole: self.tip or self.text,
            _Role.EditRole: self.editable_text,
            _Role.DecorationRole: self.icon,
            _Role.TextAlignmentRole: _RIGHT if numeric else _LEFT,
        }
        if self.color:
            roles[_Role.ForegroundRole] = QColor(self.color)
        if self.marked:
            tint = roles[_Role.BackgroundRole] = QColor(colors().good)
            tint.setAlpha(40)
        if self.checked is not None:
            roles[_Role.CheckStateRole] = Qt.CheckState.Checked if self.checked else Qt.CheckState.Unchecked
        return roles


def role_data(roles: dict[int, Any], role: int) -> Any:
    if role == _TIP_ROLE and (text := roles[_Role.AccessibleTextRole]):
        return tooltip(text)
    return roles.get(role)


class CellModel(QAbstractTableModel):
    """A subclass gives `cell`, from values that stay as they are until it next calls `show_rows`."""

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self._count = 0
        self._cells: dict[tuple[int, int], dict[int, Any]] = {}
        self._backed = 0
        """The rows that have data behind them: fewer than `_count` while Qt is told of a removal."""
        theme().changed.connect(self.repaint)

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def show_rows(self, count: int) -> None:
        """Rows come and go at the end, so that the selection and the scroll position stay."""
        self._cells.clear()
        self._backed = count
        if count > self._count:
            self.beginInsertRows(ROOT, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(ROOT, count, self._count - 1)
            self._count = count
            self.endRemoveRows()
        self.repaint()

    def show_columns(self, columns: Sequence[Column], count: int) -> None:
        if columns == self.columns:
            self.show_rows(count)
            return
        self.beginResetModel()
        self.columns, self._count, self._backed = columns, count, count
        self._cells.clear()
        self.endResetModel()

    def repaint(self) -> None:
        self._cells.clear()
        if self._count and self.columns:
            self.dataChanged.emit(self.index(0, 0), self.index(self._count - 1, len(self.columns) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place = row, column = index.row(), index.column()
        roles = self._cells.get(place)
        if roles is None:
            if not 0 <= row < self._backed:
                return None
            roles = self._cells[place] = self.cell(row, column).roles(self.columns[column].numeric)
        return role_data(roles, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and 0 <= section < len(self.columns):
            column = self.columns[section]
            if role in (_Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole):
                return role_data(Cell(column.title).roles(column.numeric), role)
        return None


class Table(QTableView):
    """Whole rows are selected. Its actions are its context menu, and their keys beat the window's."""

    chosen = Signal(int)
    """The user moved to this row, or clicked it."""

    def __init__(self, model: CellModel, name: str, empty_hint: str = "", header: bool = True) -> None:
        super().__init__()
        self.empty_hint = empty_hint
        self._cells = model
        self.setAccessibleName(name)
        self.setModel(model)
        model.setParent(self)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setIconSize(QSize(16, 16))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setVisible(header)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self._size_columns()
        model.modelReset.connect(self._size_columns)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def rows(self) -> list[int]:
        """The selected rows, from the top."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def select_rows(self, rows: Iterable[int]) -> None:
        """Also makes the first one current, and shows it. It does not count as the user's choice."""
        model, selection = self._cells, QItemSelection()
        spans: list[list[int]] = []
        for row in sorted(rows):
            if spans and spans[-1][1] == row - 1:
                spans[-1][1] = row
            else:
                spans.append([row, row])
        for top, bottom in spans:
            selection.select(model.index(top, 0), model.index(bottom, len(model.columns) - 1))
        if spans:
            first = model.index(spans[0][0], max(self.currentIndex().column(), 0))
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(first)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() is QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._action_for(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() is QAbstractItemView.State.EditingState:
            super().keyPressEvent(event)
        elif action := self._action_for(event):
            if action.isEnabled():
                action.trigger()
        else:
            before = self.currentIndex().row(), self.rows
            super().keyPressEvent(event)
            row = self.currentIndex().row()
            if row >= 0 and (
                before != (row, self.rows) or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            ):
                self.chosen.emit(row)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.actions():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.actions())
            menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._cells.rowCount():
            paint_hint(self, self.empty_hint)

    def add_actions(self, *actions: QAction | None) -> None:
        """None is a separator."""
        for action in actions:
            if action is None:
                action = QAction(self)
                action.setSeparator(True)
            elif action.parent() is self:
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                action.setShortcutVisibleInContextMenu(True)
            self.addAction(action)

    def _action_for(self, event: QKeyEvent) -> QAction | None:
        pressed = QKeySequence(event.keyCombination())
        return next((action for action in self.actions() if pressed in action.shortcuts()), None)

    def _size_columns(self) -> None:
        header = self.horizontalHeader()
        for section, column in enumerate(self._cells.columns):
            mode = QHeaderView.ResizeMode.Interactive if column.width else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(section, mode)
            if column.width:
                header.resizeSection(section, column.width)


def paint_hint(view: QAbstractItemView, hint: str) -> None:
    """Says what to do next on an empty view, which stays a place to drop and to paste."""
    with QPainter(view.viewport()) as painter:
        painter.setPen(QColor(colors().dim))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(16, 4, -16, -4), flags, hint)
