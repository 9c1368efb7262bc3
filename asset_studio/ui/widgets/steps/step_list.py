"""The rows of a recipe's steps, which are dragged into order."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from asset_studio.repair.request import RecipeStep
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.steps.changes import fault, is_blank
from asset_studio.ui.widgets.steps.table import step_words

_ROW_HEIGHT = 24


class StepList(QTreeWidget):
    """Lists steps with their values. It is as tall as its rows, and changes none of them itself."""

    dropped = Signal(int)
    """The row that the current step should move to."""

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Steps")
        self.setAccessibleDescription("Ctrl and the arrow keys move a step. Delete removes it.")
        self.setHeaderHidden(True)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setMinimumSectionSize(20)

    @property
    def row(self) -> int | None:
        return self.indexOfTopLevelItem(items[0]) if (items := self.selectedItems()) else None

    def show_steps(self, steps: Sequence[RecipeStep], frozen: int, row: int | None) -> None:
        """The first `frozen` cannot be changed. Rows are reused, so that a click in progress survives."""
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(steps):
                self.takeTopLevelItem(len(steps))
            self.clearSelection()
            for at, step in enumerate(steps):
                item = self.topLevelItem(at) or QTreeWidgetItem(self)
                _write(item, step, at < frozen)
                if at == row:
                    self.setCurrentItem(item)
                    item.setSelected(True)
        self.setFixedHeight(len(steps) * max(self.sizeHintForRow(0), 0) + 2)
        self.setVisible(bool(steps))

    def dropEvent(self, event: QDropEvent) -> None:
        if (row := self.row) is not None:
            gap = round(event.position().y() / max(self.sizeHintForRow(0), 1))
            self.dropped.emit(gap - (gap > row))
        # With a move, Qt would take the dragged row out itself.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.row is None and (first := self.topLevelItem(0)):
            self.setCurrentItem(first)
        else:
            super().keyPressEvent(event)


def _write(item: QTreeWidgetItem, step: RecipeStep, frozen: bool) -> None:
    title, value = step_words(step)
    wrong = fault(step) is not None and not is_blank(step)
    glyph = ("lock-outline", "dim") if frozen else ("alert", "bad") if wrong else ("drag-vertical", "dim")
    item.setIcon(0, icon(*glyph))
    size = item.sizeHint(1)
    size.setWidth(1)
    size.setHeight(_ROW_HEIGHT)
    item.setSizeHint(1, size)
    for column, text in enumerate((f"{title}  ", value)):
        item.setText(column, text)
        item.setToolTip(column, tooltip(str(step)))
    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(flags if frozen else flags | Qt.ItemFlag.ItemIsDragEnabled)
