"""A 3D view of a scene, with its camera, mouse, keys and captions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from asset_studio.core.arrays import Floats
from asset_studio.render import layout
from asset_studio.render.camera import Camera, View
from asset_studio.render.scene import Hit, Overlay, RenderFrame, RenderScene
from asset_studio.ui.theme import colors, theme
from asset_studio.ui.widgets.basic import EmptyState
from asset_studio.ui.widgets.viewers.canvas import Canvas, has_opengl
from asset_studio.ui.widgets.viewers.caption import Caption
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.navigation import PINCH_NOTCHES, LookAround, Orbit, wheel_notches
from asset_studio.ui.widgets.viewers.tool import DropOffer, ViewportTool

MARGIN = 8
_NO_OPENGL = "Update the graphics driver, or install Mesa. Everything else works without it."
_ROOM_TO_MOVE = 0.5
"""Wheel notches further out, so that a bobbing head stays in view."""
_ROOM_TO_GROW = 0.6
_SIZING_SLACK = (0.7, 1.2)
"""How far a scene may shrink or grow before it is framed again."""
_FRAME_KEYS = ("F", "Num+.", "Num+,", "Home")
_VIEWS = (("Front", View.FRONT, "1"), ("Right", View.RIGHT, "3"), ("Top", View.TOP, "7"))


class Viewport(QWidget):
    """Shows a scene, and lets the user move its camera.

    With `inside`, the camera looks around a sky instead of orbiting.
    """

    view_changed = Signal()
    """The camera, or the size of the view."""
    clicked = Signal(object)
    """With the `Hit`, or None."""
    double_clicked = Signal(object)

    def __init__(self, parent: QWidget | None = None, inside: bool = False) -> None:
        super().__init__(parent)
        self.setAccessibleName("Sky viewport" if inside else "3D viewport")
        self.setAccessibleDescription("Shift and the arrow keys turn, plus and minus zoom, F frames.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 100)
        self.scene = RenderScene()
        self._inside = inside
        self._navigation = LookAround() if inside else Orbit()
        self.camera = Camera.inside() if inside else Camera()
        self.fitted = False
        """Whether the camera is still where framing put it."""
        self._sized_span = 0.0
        self._pressed_at: QPointF | None = None
        self._dragged_to: QPointF | None = None
        self._caption_texts: Sequence[str] = ()
        self._captions: list[Caption] = []
        self._tools: list[ViewportTool] = []
        self._held_by: ViewportTool | None = None

        self.canvas = Canvas(self) if has_opengl() else None
        QStackedLayout(self).addWidget(
            self.canvas or EmptyState("cube-off-outline", "No OpenGL 3.3", _NO_OPENGL)
        )
        self.trouble = Caption(self, "bad")
        self.drop_hint = Caption(self)
        if self.canvas:
            self.canvas.trouble_changed.connect(self._place_captions, Qt.ConnectionType.QueuedConnection)
        self._make_actions()
        theme().changed.connect(self._present)

    @property
    def busy(self) -> bool:
        return self.canvas is not None and self.canvas.busy

    @property
    def side_size(self) -> tuple[float, float]:
        return self.width() / self.scene.columns, self.height() / self.scene.rows

    def add_tool(self, tool: ViewportTool) -> None:
        tool.viewport = self
        self._tools.append(tool)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)

    def side_at(self, point: QPointF) -> int:
        return self.scene.side_at((point.x(), point.y()), (self.width(), self.height()))

    def project(self, points: Floats, side: int = 0) -> Floats:
        """(n, 3) in the world to (n, 2) in this widget. A point behind the eye gives NaN."""
        pixels = self.camera.project(points, self.side_size)
        pixels[:, 0] += side * self.side_size[0]
        return pixels

    def pick(self, point: QPointF) -> Hit | None:
        return self.canvas.pick(point) if self.canvas and not self._inside else None

    def set_scene(self, scene: RenderScene, moving: bool = False) -> None:
        """The scene's background gives way to the theme's."""
        resized = len(scene.sides) != len(self.scene.sides)
        self.scene = scene
        if Overlay.FIGURE not in scene.overlays:
            self._sized_span = 0.0
        if resized:
            self._refit()
        self._present(moving)

    def set_camera(self, camera: Camera, moving: bool = False) -> None:
        self.camera, self.fitted = camera, False
        self.orthographic_action.setChecked(camera.orthographic)
        self._present(moving)
        self.view_changed.emit()

    def frame(self, view: View | None = None) -> None:
        """Fits the scene, and keeps it fitted through resizes until the camera is moved."""
        if self._inside:
            self.set_camera(Camera.inside() if view is None else Camera.inside().facing(view))
            return
        camera = self.camera if view is None else self.camera.facing(view)
        also = [tool.framed(first) for first in self.scene.sides[0].items[:1] for tool in self._tools]
        self.set_camera(_fitted(self.scene, camera, self.size(), also))
        self.fitted = True

    def fitted_frame(self, scene: RenderScene, camera: Camera, size: QSize) -> RenderFrame:
        """What it would draw at this size, after `set_scene`, `set_camera` and `frame`. It needs OpenGL."""
        assert self.canvas
        return self.canvas.frame_of(_themed(scene), _fitted(scene, camera, size), size)

    def refit(self) -> None:
        """Frames a scene that has grown or shrunk, unless the user has placed the camera."""
        if self.fitted:
            self.frame()

    def keep_in_view(self) -> None:
        """For a model that is being sized: the camera holds still while it can, to show it grow."""
        span = layout.span(self.scene)
        if not _SIZING_SLACK[0] < span / (self._sized_span or math.inf) < _SIZING_SLACK[1]:
            self._sized_span = span
            self.frame()
            self.set_camera(self.camera.zoomed(-_ROOM_TO_GROW))

    def hold_camera(self) -> None:
        """Leaves the camera where it is, as if the user had placed it."""
        self.fitted = False

    def set_captions(self, texts: Sequence[str]) -> None:
        """One for the top left corner of each side."""
        if tuple(texts) != self._caption_texts:
            self._caption_texts = tuple(texts)
            self._place_captions()

    def picture(self) -> QImage:
        """The frame, in device pixels and without captions."""
        return self.canvas.grabFramebuffer() if self.canvas else QImage()

    def shutdown(self) -> None:
        if self.canvas:
            self.canvas.release()

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self._zoom(event.value() * PINCH_NOTCHES)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._tool_takes(event):
            self._pressed_at, self._dragged_to = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_by:
            self._held_by.drag(event)
            return
        if self._pressed_at is None:
            for tool in self._tools:
                tool.hover(event.position())
            return
        by = event.position() - (self._pressed_at if self._dragged_to is None else self._dragged_to)
        if self._dragged_to is None and by.manhattanLength() < QApplication.startDragDistance() / 2:
            return
        self._dragged_to = event.position()
        left = event.buttons() == Qt.MouseButton.LeftButton
        pan = not left or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.set_camera(self._navigation.dragged(self.camera, by / self.height(), pan), moving=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (tool := self._held_by) and not event.buttons():
            self._held_by = None
            tool.release(event)
        if self._ends_a_click(event):
            self.clicked.emit(self.pick(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._tool_takes(event):
            return
        hit = self.pick(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        # The second press may also start a drag, but its release is no click.
        self._pressed_at = self._dragged_to = event.position()
        if hit:
            self.double_clicked.emit(hit)

    def leaveEvent(self, event: QEvent) -> None:
        for tool in self._tools:
            tool.hover(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """What no tool wants as it enters goes to the window."""
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        offer = self._best_offer(event)
        self.drop_hint.show_text(offer.label if offer else "", self.width() - 2 * MARGIN)
        self.drop_hint.move((self.width() - self.drop_hint.width()) // 2, 5 * MARGIN)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._end_drag()

    def dropEvent(self, event: QDropEvent) -> None:
        if offer := self._best_offer(event):
            # After the drop has ended, or the program that it came from would hang on a dialog.
            QTimer.singleShot(0, self, offer.take)
        self._end_drag()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(wheel_notches(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if camera := self._navigation.keyed(self.camera, event):
            self.set_camera(camera, moving=True)
        else:
            super().keyPressEvent(event)

    def _make_actions(self) -> None:
        self.frame_action = local_action(self, "Frame All", self.frame, "fit-to-screen-outline", _FRAME_KEYS)
        views = [
            local_action(self, f"View from {name}", partial(self.frame, view), shortcut=key)
            for name, view, key in _VIEWS
        ]
        self.orthographic_action = local_action(
            self, "Orthographic", self._toggle_orthographic, shortcut="5", checkable=True
        )
        self.orthographic_action.setEnabled(not self._inside)
        self.camera_actions = (self.frame_action, *views, self.orthographic_action)

    def _toggle_orthographic(self) -> None:
        self.camera = self.camera.with_orthographic(not self.camera.orthographic)
        if self.fitted:
            self.frame()
        else:
            self.set_camera(self.camera)

    def _zoom(self, notches: float) -> None:
        self.set_camera(self._navigation.zoomed(self.camera, notches), moving=True)

    def _ends_a_click(self, release: QMouseEvent) -> bool:
        clicked = self._pressed_at is not None and self._dragged_to is None
        self._pressed_at = None
        return clicked and release.button() == Qt.MouseButton.LeftButton

    def _tool_takes(self, event: QMouseEvent) -> bool:
        if self._held_by is None or event.buttons() == event.button():
            self._held_by = next((tool for tool in self._tools if tool.press(event)), None)
        return self._held_by is not None

    def _best_offer(self, event: QDropEvent) -> DropOffer | None:
        offers = (tool.offer(event.mimeData(), event.position()) for tool in self._tools)
        offer = max(filter(None, offers), key=lambda each: each.rank, default=None)
        if offer:
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would tell the sender to delete it
        event.setAccepted(offer is not None)
        return offer

    def _end_drag(self) -> None:
        self.drop_hint.hide()
        for tool in self._tools:
            tool.drag_ended()

    def _present(self, moving: bool = False) -> None:
        if self.canvas:
            self.canvas.present(_themed(self.scene), self.camera, moving)

    def _refit(self) -> None:
        self._place_captions()
        self.refit()
        self.view_changed.emit()

    def _place_captions(self) -> None:
        texts = self._caption_texts if self.canvas else ()
        self._captions += [Caption(self) for _ in texts[len(self._captions) :]]
        width = int(self.side_size[0])
        for index, caption in enumerate(self._captions):
            caption.show_text(texts[index] if index < len(texts) else "", width - 2 * MARGIN)
            caption.move(index * width + MARGIN, MARGIN)
        error = self.canvas.trouble if self.canvas else None
        self.trouble.show_text(f"Nothing can be drawn: {error}" if error else "", self.width() - 2 * MARGIN)
        self.trouble.move(self.rect().center() - self.trouble.rect().center())


def _fitted(scene: RenderScene, camera: Camera, size: QSize, also: Sequence[Floats] = ()) -> Camera:
    camera = layout.frame(scene, camera, (size.width(), size.height()), also)
    models = (item.prepared.model for side in scene.sides for item in side.items)
    animated = any(each.animations or each.skins for each in models)  # a bare rig may be given clips
    return camera.zoomed(-_ROOM_TO_MOVE) if animated else camera


def _themed(scene: RenderScene) -> RenderScene:
    color = QColor(colors().viewport)
    return replace(scene, background=(color.redF(), color.greenF(), color.blueF(), 1.0))
