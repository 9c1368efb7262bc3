"""Keeps OpenGL to one part of a window.

Qt paints a window that holds an OpenGL widget through OpenGL: all of it, for any change. That takes a
software driver 6 ms. With the widget in a child window, the rest is painted plainly, and only what changed.
"""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QRegion
from PySide6.QtWidgets import QWidget


def give_own_windows(*widgets: QWidget) -> None:
    """For the widget that holds OpenGL, and for any that is laid over it. Each has its parent already."""
    if QGuiApplication.platformName() != "xcb":
        return  # it has been tried on X11 alone
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    for widget in widgets:
        widget.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        widget.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
    _ExposeRepair(widgets[0])


class _ExposeRepair(QObject):
    """Shows again what a menu or another window had covered, which Qt omits around such a child window."""

    def __init__(self, child: QWidget) -> None:
        super().__init__(child)
        self._window = child.window()
        QTimer.singleShot(0, self, self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose:
            QTimer.singleShot(0, self, self._flush)  # after Qt has painted a window that is new or larger
        return False

    def _watch(self) -> None:
        if handle := self._window.windowHandle():
            handle.installEventFilter(self)

    def _flush(self) -> None:
        if (handle := self._window.windowHandle()) and handle.isExposed():
            self._window.backingStore().flush(QRegion(self._window.rect()), handle)
