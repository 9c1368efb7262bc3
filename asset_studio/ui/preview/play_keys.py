"""Space and Esc work from anywhere in the window, except where the focused control needs them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)


class PlayKeys(QObject):
    """Makes Space and Esc play and stop from anywhere in the window.

    They are key presses, not shortcuts: a window-wide shortcut would take them from every control.
    """

    def __init__(self, pane: QWidget, play: QAction, stop: QAction) -> None:
        super().__init__(pane)
        self._pane, self._play, self._stop = pane, play, stop
        for action in (play, stop):
            # No widget holds the action, so its shortcut only shows in the menu.
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        pane.installEventFilter(self)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._follow_focus)

    def shutdown(self) -> None:
        """The focus may change while the pane is being destroyed."""
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.disconnect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._pane:
            self._follow_focus(None, QApplication.focusWidget())
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or event.modifiers():
            return False
        if event.key() == Qt.Key.Key_Space and self._play.isEnabled() and not _needs_space(watched):
            if not event.isAutoRepeat():
                self._play.trigger()
            return True
        # The window gets a key only when nothing inside it wanted it.
        if event.key() == Qt.Key.Key_Escape and watched is self._pane.window():
            self._stop.trigger()
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        window = self._pane.window()
        if old is not None:
            old.removeEventFilter(self)
        window.installEventFilter(self)
        if new is not None and new.window() is window:
            new.installEventFilter(self)


def _needs_space(widget: QObject) -> bool:
    if isinstance(widget, QAbstractItemView):
        return widget.currentIndex().data(Qt.ItemDataRole.CheckStateRole) is not None
    return isinstance(widget, QLineEdit | QAbstractSpinBox | QAbstractButton | QComboBox)
