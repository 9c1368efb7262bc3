"""With the preview in a child window, the screen shows what the widgets hold."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QSurface
from PySide6.QtWidgets import QWidget

from asset_studio.ui.browser.progress_row import ProgressRow
from asset_studio.ui.importing.dialog import ImportDialog
from asset_studio.ui.repair.dialog import RepairDialog
from asset_studio.ui.widgets.child_windows import uses_child_windows
from tests.support.previews import changed, pixels_of, seen


@pytest.fixture
def studio(open_studio, qtbot):
    if not uses_child_windows():
        pytest.skip("only a software driver on X11 gets a child window")
    studio = open_studio("crate")
    qtbot.waitUntil(studio.window.findChild(ProgressRow).isVisible)  # it comes late, and changes the picture
    studio.settle()
    return studio


def on_screen(window):
    return pixels_of(window.screen().grabWindow(window.winId()).toImage())


def assert_screen_is_right(qtbot, window, expected):
    """And the main window has not turned to OpenGL."""
    assert window.windowHandle().surfaceType() == QSurface.SurfaceType.RasterSurface
    qtbot.waitUntil(lambda: changed(on_screen(window), expected) < 2000, timeout=30_000)


def test_what_another_window_covered_shows_again(studio, qtbot):
    window, expected = studio.window, seen(studio.window)
    cover = QWidget(None, Qt.WindowType.ToolTip)
    cover.setStyleSheet("background: magenta")
    cover.setGeometry(window.geometry())
    cover.show()
    qtbot.waitUntil(lambda: changed(on_screen(window), expected) > 100_000)
    cover.close()
    assert_screen_is_right(qtbot, window, expected)


@pytest.mark.parametrize("job", ["import", "repair"])
def test_a_dialog_with_a_viewport_leaves_the_preview_as_it_was(studio, qtbot, job):
    window, expected = studio.window, seen(studio.window)
    if job == "import":
        dialog = ImportDialog(studio.workspace, window.view, [next(studio.assets.rglob("tree.glb"))])
    else:
        dialog = RepairDialog(studio.workspace, window.view, [studio.pane.controller.asset], False)
    dialog.open()
    studio.settle()
    dialog.close()
    assert_screen_is_right(qtbot, window, expected)


def test_the_next_game_gets_a_child_window_too(studio, qtbot):
    window, first = studio.window, studio.window.view
    window.open(str(studio.assets))
    qtbot.waitUntil(lambda: window.view is not first)
    window.workspace.selection.select(["tree"])
    studio.settle()
    qtbot.waitUntil(lambda: changed(on_screen(window), seen(window)) < 2000, timeout=30_000)
    assert window.windowHandle().surfaceType() == QSurface.SurfaceType.RasterSurface
