"""Neighbours are drawn before an arrow key asks for them, and OpenGL paints only the preview."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from asset_studio.render.renderer import Renderer
from asset_studio.render.scene import Overlay
from asset_studio.ui.preview import draw_ahead
from tests.support.previews import Key, changed, pixels_of, seen


@pytest.fixture
def drawn(monkeypatch):
    """The model of each frame that is really drawn, and not copied."""
    models, draw = [], Renderer._draw

    def spy(renderer, frame, *rest):
        models.extend(item.prepared for item in frame.scene.sides[0].items)
        draw(renderer, frame, *rest)

    monkeypatch.setattr(Renderer, "_draw", spy)
    return models


def arrive_at_tree(open_studio):
    """The tree shows flat, tree, walker. The walker has clips, so its viewport is lower."""
    studio = open_studio("flat")
    if not studio.viewport.canvas.renderer.software:
        pytest.skip("only a software driver draws ahead")
    arrow(studio, Key.Key_Down)
    return studio, {each.name: read.preview for each, read in studio.pane.controller.read_ahead.held.items()}


def arrow(studio, key):
    studio.press(studio.window.view.browser.view, key)
    studio.settle()


@pytest.mark.parametrize(("name", "key"), [("walker", Key.Key_Down), ("flat", Key.Key_Up)])
def test_an_arrow_draws_nothing_and_shows_what_a_fresh_frame_would(open_studio, qtbot, drawn, name, key):
    studio, held = arrive_at_tree(open_studio)
    qtbot.waitUntil(lambda: len(studio.viewport.canvas.renderer._ahead) == len(held))
    drawn.clear()
    at_first = []
    studio.pane.controller.changed.connect(lambda: at_first.append((studio.picture(), list(drawn))))
    arrow(studio, key)
    ((copied, drawn_by_then),) = at_first
    assert studio.pane.controller.name == name and not drawn_by_then
    studio.viewport.canvas.draw_ahead([])
    assert np.array_equal(copied, studio.picture()) and held[name].authored in drawn


def test_a_picture_from_before_a_change_of_display_is_not_shown(open_studio, qtbot):
    studio, held = arrive_at_tree(open_studio)
    qtbot.waitUntil(lambda: len(studio.viewport.canvas.renderer._ahead) == len(held))
    studio.display.overlays[Overlay.AXES].trigger()
    arrow(studio, Key.Key_Up)
    with_axes = studio.picture()
    studio.display.overlays[Overlay.AXES].trigger()
    assert changed(with_axes, studio.picture()) > 50


def test_a_heavy_neighbour_is_not_drawn_ahead(open_studio, qtbot, drawn, monkeypatch):
    monkeypatch.setattr(draw_ahead, "_MOST_TRIANGLES", 1)
    studio, held = arrive_at_tree(open_studio)
    qtbot.waitUntil(lambda: len(studio.viewport.canvas.renderer._ahead) == 2)
    arrow(studio, Key.Key_Up)
    drawn.clear()
    arrow(studio, Key.Key_Down)
    assert held["tree"].authored in drawn


def test_what_another_window_covered_shows_again(open_studio, qtbot):
    window = open_studio("crate").window
    if QApplication.platformName() != "xcb":
        pytest.skip("only X11 gives the preview a window of its own")

    def differences():
        on_screen = pixels_of(window.screen().grabWindow(window.winId()).toImage())
        return changed(on_screen, expected)

    expected = seen(window)
    cover = QWidget(None, Qt.WindowType.ToolTip)
    cover.setStyleSheet("background: magenta")
    cover.setGeometry(window.geometry())
    cover.show()
    qtbot.waitUntil(lambda: differences() > 100_000)
    cover.close()
    qtbot.waitUntil(lambda: differences() < 2000)
