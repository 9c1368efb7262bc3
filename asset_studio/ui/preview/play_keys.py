"""Space and Esc work from anywhere in the window, except where the focused control needs them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QWidget


class PlayKeys(QObject):
    """Space is a shortcut, which this gives up on request. Esc is taken only if nothing else wanted it."""

    def __init__(self, pane: QWidget, stop: Callable[[], object]) -> None:
        super().__init__(pane)
        self._pane, self._stop = pane, stop
        app = QApplication.instance()
        if isinstance(app, QApplication):
            app.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        press = (event.type(), event.key())
        if press == (QEvent.Type.ShortcutOverride, Qt.Key.Key_Space) and _needs_space(watched):
            event.accept()
            return True
        if press == (QEvent.Type.KeyPress, Qt.Key.Key_Escape) and watched is self._pane.window():
            self._stop()
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        window = self._pane.window()
        if old is not None and old is not window:
            old.removeEventFilter(self)
        if new is not None and new.window() is window:
            new.installEventFilter(self)
            window.installEventFilter(self)


def _needs_space(widget: QObject) -> bool:
    if isinstance(widget, QAbstractItemView):
        index = widget.currentIndex()
        return any(
            each.data(Qt.ItemDataRole.CheckStateRole) is not None
            for each in (index, index.siblingAtColumn(0))
        )
    return isinstance(widget, QAbstractButton | QComboBox)
