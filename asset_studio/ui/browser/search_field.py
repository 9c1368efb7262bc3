"""The field that a search is typed into."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import with_clear_button


class SearchField(QLineEdit):
    """Takes a search, and hands the arrow keys on to the results."""

    entered = Signal()
    """Enter or Down: go on to the results."""
    left = Signal()
    """Esc, with nothing to clear."""

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("Search assets")
        self.setAccessibleName("Search assets")
        self.setToolTip("Words and filters, such as: knight is:skinned tris>5000 -pack:forest")
        with_clear_button(self)
        self.setMaxLength(500)
        self.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)

    def event(self, event: QEvent) -> bool:
        if claims_escape(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.entered.emit()
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.text():
            self.clear()
        else:
            self.left.emit()


def claims_escape(event: QEvent) -> bool:
    """Keeps Esc from the window's shortcut, which stops playback."""
    asked = event.type() == QEvent.Type.ShortcutOverride
    if asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
        event.accept()
        return True
    return False
