"""The list in which clips are ticked, renamed and moved."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from asset_studio.ui.inspector.listing import RowList

NAME, DURATION, ID, MARKS = range(4)


class ClipRows(RowList):
    """Shows the clips. It only reports a drag: the rows change when the recipe does."""

    dropped = Signal(int, int)
    """The row, and the row that it is to come before."""

    def __init__(self) -> None:
        super().__init__("Clips", columns=4)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().moveSection(MARKS, 1)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def event(self, event: QEvent) -> bool:
        """Its keys come before the inspector's, where F2 and Del are for the whole file."""
        if event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress) and isinstance(
            event, QKeyEvent
        ):
            keys = QKeySequence(event.keyCombination())
            if action := next((each for each in self.actions() if keys in each.shortcuts()), None):
                if event.type() == QEvent.Type.KeyPress and action.isEnabled():
                    action.trigger()
                event.accept()
                return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        under, moved = self.indexAt(point), self.currentIndex().row()
        before = under.row() + (point.y() > self.visualRect(under).center().y())
        before = before if under.isValid() else self.topLevelItemCount()
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.stopAutoScroll()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()
        QTimer.singleShot(0, self, lambda: self.dropped.emit(moved, before))
