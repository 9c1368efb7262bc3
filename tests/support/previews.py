"""Drives the preview and the inspector in the real window, and reads its pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asset_studio.render.scene import Overlay
from asset_studio.ui.background_work import BackgroundWork
from tests.support.games import make_game, write_files
from tests.support.gltf import Gltf, png

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier


class Studio:
    def __init__(self, window, game, settle):
        self.window, self.assets, self._settle = window, game / "assets", settle
        self.workspace, self.project = window.workspace, window.workspace.project
        self.pane, self.inspector = window.view.preview, window.view.inspector
        self.playback, self.page = self.pane.playback, self.pane.mesh_page
        self.viewport, self.display = self.page.viewport, self.page.display
        self.transport = self.page.strip.transport
        # Only the model is then drawn over the background.
        self.display.overlays[Overlay.GRID].trigger()
        self.display.shadow.trigger()
        self.page.strip.root_path.action.trigger()

    def settle(self):
        self._settle(self.window)

    def select(self, name):
        self.workspace.selection.select([name])
        self.settle()

    def write(self, path, data):
        write_files(self.assets, {path: data})
        self.workspace.background.refresh()
        self.settle()

    def picture(self):
        return pixels_of(self.viewport.picture())

    def spot(self, point, side=0):
        """Where a point of the world is in the viewport."""
        width, height = self.viewport.side_size
        x, y = self.viewport.camera.project(np.array([point]), (width, height))[0]
        return QPoint(round(x + side * width), round(y))

    def colour_at(self, point, side=0):
        spot = self.spot(point, side)
        return colour_name(self.picture()[spot.y(), spot.x()])

    def press(self, widget, key, modifier=Modifier.NoModifier):
        """As the user would: through the window, so that shortcuts get their turn."""
        widget.setFocus()
        QTest.keyClick(self.window.windowHandle(), key, modifier)


class NoThumbnails(BackgroundWork):
    """Starting OpenGL in a worker for the browser's sake would double the time of each test."""

    def __init__(self, workspace):
        super().__init__(workspace)
        self.set_paused(True)

    def pixmap(self, name, size=64):
        return None


@pytest.fixture
def open_studio(tmp_path, open_window, settle, monkeypatch):
    monkeypatch.setattr("asset_studio.ui.workspace.BackgroundWork", NoThumbnails)

    def open_(select=None, files=None, packs=None, target=None):
        game = make_game(tmp_path, packs)
        write_files(game / "assets", files or {})
        return Studio(open_window(game, select=select, target=target), game, settle)

    return open_


def pixels_of(image):
    """(height, width, 3) ints."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[
        ..., :3
    ] + np.int64(0)


def seen(widget):
    return pixels_of(widget.grab().toImage())


def colour_name(pixel):
    """By which channels stand out, so that the lighting does not matter."""
    if np.ptp(pixel) < 35:
        return "grey"
    high = tuple(pixel > (pixel.max() + pixel.min()) / 2)
    names = {(1, 0, 0): "red", (0, 1, 0): "green", (0, 0, 1): "blue"}
    return (names | {(1, 0, 1): "magenta", (1, 1, 0): "yellow", (0, 1, 1): "cyan"})[high]


def drawn(pixels):
    """Which pixels differ from the background in the corner."""
    return np.abs(pixels - pixels[0, 0]).max(axis=2) > 12


def changed(before, after):
    return int((np.abs(before - after).max(axis=2) > 12).sum())


def drag(widget, by, button=Button.LeftButton, modifier=Modifier.NoModifier):
    start = widget.rect().center()
    QTest.mousePress(widget, button, modifier, start)
    moved = QPointF(start + QPoint(*by))
    event = QMouseEvent(QEvent.Type.MouseMove, moved, moved, Button.NoButton, button, modifier)
    QApplication.sendEvent(widget, event)
    QTest.mouseRelease(widget, button, modifier, moved.toPoint())


def hover(widget, point):
    event = QMouseEvent(
        QEvent.Type.MouseMove, point, point, Button.NoButton, Button.NoButton, Modifier.NoModifier
    )
    QApplication.sendEvent(widget, event)


def wheel(widget, notches, at=None):
    at = QPointF(at or widget.rect().center())
    turn = QPoint(0, notches * 120)
    phase = Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        widget, QWheelEvent(at, at, QPoint(), turn, Button.NoButton, Modifier.NoModifier, phase, False)
    )


def two_tiles():
    """A red textured triangle on the node "Arm.L", and a blue one, 2 m along x, on "right"."""
    gltf = Gltf()
    for place, (name, color) in enumerate((("Arm.L", (255, 0, 0)), ("right", (0, 0, 255)))):
        surface = {"baseColorTexture": {"index": gltf.texture(png(color))}, "metallicFactor": 0}
        material = gltf.add("materials", name=f"{name} paint", pbrMetallicRoughness=surface)
        part = gltf.primitive(TEXCOORD_0=[[0, 0], [1, 0], [0, 1]], material=material)
        gltf.node(name=name, mesh=gltf.mesh(part), translation=[2 * place, 0, 0])
    return gltf


LEFT_TILE, RIGHT_TILE = (0.3, 0.3, 0), (2.3, 0.3, 0)
