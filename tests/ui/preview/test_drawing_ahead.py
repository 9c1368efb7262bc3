"""Neighbours are drawn before an arrow key asks for them."""

import numpy as np
import pytest

from asset_studio.render.renderer import Renderer
from asset_studio.render.scene import Overlay
from asset_studio.ui.preview import draw_ahead
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.theme import theme
from tests.support.previews import Key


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


def resave(studio):
    next(studio.assets.rglob("flat.glb")).write_bytes(next(studio.assets.rglob("crate.glb")).read_bytes())


CHANGES = {
    "file": resave,
    "overlay": lambda studio: studio.display.overlays[Overlay.AXES].trigger(),
    "exposure": lambda studio: studio.display.exposure.setValue(-8),
    "mode": lambda studio: studio.display.modes[ViewMode.SPLIT].trigger(),
    "target": lambda studio: studio.project.set_target("web"),
    "theme": lambda studio: theme().apply("light"),
    "size": lambda studio: studio.window.resize(studio.window.width() - 90, studio.window.height()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_picture_from_before_a_change_is_not_shown(open_studio, qtbot, drawn, monkeypatch, change):
    studio, held = arrive_at_tree(open_studio)
    qtbot.waitUntil(lambda: len(studio.viewport.canvas.renderer._ahead) == len(held))
    monkeypatch.setattr(Renderer, "draw_ahead", lambda *_: False)  # the old pictures stay, and no more come
    CHANGES[change](studio)
    studio.settle()
    drawn.clear()
    arrow(studio, Key.Key_Up)
    assert "flat" in studio.pane.controller.name and studio.pane.controller.mesh.authored in drawn


def test_a_heavy_neighbour_is_not_drawn_ahead(open_studio, qtbot, drawn, monkeypatch):
    monkeypatch.setattr(draw_ahead, "_MOST_TRIANGLES", 1)
    studio, held = arrive_at_tree(open_studio)
    qtbot.waitUntil(lambda: len(studio.viewport.canvas.renderer._ahead) == 2)
    arrow(studio, Key.Key_Up)
    drawn.clear()
    arrow(studio, Key.Key_Down)
    assert held["tree"].authored in drawn
