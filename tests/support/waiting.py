"""Waits for the window on conditions, so that a loaded machine is only slower."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

PATIENCE_MS = 120_000
"""Only a test that fails waits this long, so it may as well suit the slowest machine."""

_DEEPEST_LAYOUT = 10


def lay_out():
    """Each turn of the event loop takes a change of size one layout further up."""
    for _ in range(_DEEPEST_LAYOUT):
        QApplication.processEvents()


def activate(window):
    """Keys and shortcuts go only to the active window, or to the dialog that blocks it."""
    window.activateWindow()
    # A real desktop may refuse for good.
    is_certain = QGuiApplication.platformName() == "xcb" and not QApplication.activeModalWidget()
    for _ in range(PATIENCE_MS // 1000 if is_certain else 1):
        if QTest.qWaitForWindowActive(window, 1000) or QApplication.activeModalWidget():
            return
        window.activateWindow()
    assert not is_certain, "the window never became active"
