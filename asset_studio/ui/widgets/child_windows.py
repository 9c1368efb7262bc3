"""Keeps OpenGL to one part of a window, for a software driver on X11.

Qt paints a window that holds an OpenGL widget through OpenGL: all of it, for any change. That takes a
software driver 6 ms. With the widget in a child window, the rest is painted plainly, and only what changed.

Qt rebuilds the nearest native window when an OpenGL widget gets a parent under it. If that is the main
window, the child shows garbage from then on. So a dialog must be native before it gets a viewport.
"""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QRegion
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.render.quality import is_software
from asset_studio.ui.widgets.viewers.canvas import opengl_driver


def uses_child_windows() -> bool:
    """A graphics card gains nothing by them, and they have been tried on X11 alone."""
    return QGuiApplication.platformName() == "xcb" and is_software(opengl_driver() or "")


def hold_opengl(parent: QWidget, holder: QWidget) -> None:
    """Fills `parent` with `holder`, which has a viewport already. `parent` can then join any window."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(holder)
    if uses_child_windows():
        lay_over_opengl(holder)
        _ExposeRepair(holder)


def lay_over_opengl(widget: QWidget) -> None:
    """For a widget outside the holder that may overlap it: only a child window can cover another."""
    if uses_child_windows():
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
        widget.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        widget.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)


class _ExposeRepair(QObject):
    """Shows again what a menu or another window had covered, which Qt omits around such a child window."""

    def __init__(self, child: QWidget) -> None:
        super().__init__(child)
        self._child = child
        QTimer.singleShot(0, self, self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose:
            QTimer.singleShot(0, self, self._flush)  # after Qt has painted a window that is new or larger
        return False

    def _watch(self) -> None:
        if handle := self._child.window().windowHandle():
            handle.installEventFilter(self)

    def _flush(self) -> None:
        window = self._child.window()
        if (handle := window.windowHandle()) and handle.isExposed():
            window.backingStore().flush(QRegion(window.rect()), handle)
