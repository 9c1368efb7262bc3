"""The table that the packs and rehearsal panels are built from."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cell_delegate import CellDelegate
from asset_studio.ui.widgets.cells import CellModel

_ROWS_MEASURED = 40


class Table(QTableView):
    """Shows a `CellModel`.

    Whole rows are selected. Its actions are its context menu, and their keys beat the window's.
    """

    chosen = Signal(int)
    """The user moved to this row, or clicked it."""

    def __init__(
        self, model: CellModel, name: str, empty_hint: str = "", header: bool = True, row_height: int = 22
    ) -> None:
        super().__init__()
        self.empty_hint = empty_hint
        self._cells = model
        self._sized_for = 0
        self.setAccessibleName(name)
        self.setModel(model)
        model.setParent(self)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self._delegate = CellDelegate(self, model)
        self.setItemDelegate(self._delegate)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setVisible(header)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self._size_columns()
        model.modelReset.connect(self._size_columns)
        model.dataChanged.connect(self._fit_columns)
        # Qt would put off the new row count for a frame, and the window would be composed twice for one edit.
        model.dataChanged.connect(lambda *_: self.executeDelayedItemsLayout())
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
        with QPainter(self.viewport()) as painter:
            area = self.viewport().rect()
            # An empty table says what to do next, and stays a place to drop and to paste.
            if not self._cells.rowCount():
                painter.setPen(QColor(colors().dim))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(16, 4, -16, -4), flags, self.empty_hint)
            elif self.hasFocus() and self.currentIndex().isValid():
                row = self.visualRect(self.currentIndex())
                painter.fillRect(0, row.top(), 2, row.height(), QColor(colors().accent))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._sized_for:
            self._size_columns()

    def width_of(self, column: int) -> int:
        """At which its cells are whole. Of a long table, some from all over stand for the rest."""
        known, key = self._cells.widths, (column, self.font().key())
        if key not in known:
            count = self._cells.rowCount()
            rows = range(0, count, 1 + count // _ROWS_MEASURED)
            width = max((self._delegate.width_of(self._cells.index(row, column)) for row in rows), default=0)
            known[key] = width or self._cells.columns[column].width * (len(rows) < count)
        return known[key]

    def scroll_to(self, row: int) -> None:
        """Puts a row at the top, even one that has only just been added."""
        self.updateGeometries()
        self.verticalScrollBar().setValue(row)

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
        header, self._sized_for = self.horizontalHeader(), self.width()
        for section, column in enumerate(self._cells.columns):
            mode = QHeaderView.ResizeMode.Interactive if column.width else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(section, mode)
            if column.width:
                header.resizeSection(section, max(column.width, round(column.share * self.width())))
        self._fit_columns()

    def _fit_columns(self) -> None:
        header = self.horizontalHeader()
        for section, column in enumerate(self._cells.columns):
            if column.fits:
                needed = self.width_of(section)
                if not header.isHidden():
                    needed = max(needed, header.sectionSizeHint(section))
                header.setSectionHidden(section, not needed)
                header.resizeSection(section, min(needed, max(column.width, self.width() // 3)))
