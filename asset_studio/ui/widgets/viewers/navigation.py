"""What the mouse, the trackpad and the arrow keys do to a camera."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent

from asset_studio.render.camera import Camera

_Modifier = Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_KEY_DRAG = 1 / 18
"""An arrow key is a drag by this share of the view's height: 15 degrees of orbit."""
PINCH_NOTCHES = 6.0
"""Wheel notches that equal a pinch to double the size."""


def wheel_notches(event: QWheelEvent) -> float:
    return event.angleDelta().y() / 120


def key_notches(event: QKeyEvent) -> int:
    return _ZOOM_KEYS.get(event.key(), 0)


def key_direction(event: QKeyEvent) -> tuple[int, int] | None:
    """The way that the picture moves for an arrow key."""
    return _ARROWS.get(event.key())


class Orbit:
    """Moves the camera around a model."""

    def dragged(self, camera: Camera, by: QPointF, pan: bool) -> Camera:
        """`by` is in heights of the view."""
        return camera.panned(by.x(), by.y()) if pan else camera.orbited(by.x(), by.y())

    def zoomed(self, camera: Camera, notches: float) -> Camera:
        return camera.zoomed(notches)

    def keyed(self, camera: Camera, event: QKeyEvent) -> Camera | None:
        if notches := key_notches(event):
            return self.zoomed(camera, notches)
        if direction := key_direction(event):
            pan = bool(event.modifiers() & _Modifier.AltModifier)
            return self.dragged(camera, QPointF(*direction) * _KEY_DRAG, pan)
        return None


class LookAround(Orbit):
    """Turns the camera inside a sky, where there is nowhere to move to."""

    def dragged(self, camera: Camera, by: QPointF, pan: bool) -> Camera:
        return camera.looked(by.x(), by.y())

    def zoomed(self, camera: Camera, notches: float) -> Camera:
        return camera.lens_zoomed(notches)
