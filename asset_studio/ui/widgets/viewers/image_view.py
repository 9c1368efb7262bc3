"""A picture over a checkerboard, with zoom and pan."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from asset_studio.jobs.preview.previews import ImagePreview
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.viewers.navigation import (
    PINCH_NOTCHES,
    key_direction,
    key_notches,
    wheel_notches,
)
from asset_studio.ui.widgets.viewers.pictures import checkerboard, to_qimage

_MARGIN = 20
_ZOOM_A_NOTCH = 1.25
_ZOOM_RANGE = (1 / 128, 256.0)
_KEY_PAN = 40


class ImageView(QWidget):
    """Shows a picture, to zoom and pan.

    `zoom` is device pixels to a texel. Enlarged texels stay square and sharp.
    """

    view_changed = Signal()
    pointed = Signal(object)
    """With the texel under the cursor, as a `QPoint`, or None."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Image")
        self.setAccessibleDescription("The arrow keys pan, plus and minus zoom, F fits.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.preview: ImagePreview | None = None
        self.zoom = 1.0
        self._channel: int | None = None
        self._centre = QPointF()
        self._fitted = True
        self._dragged_to: QPointF | None = None

    def set_image(self, preview: ImagePreview | None, keep_view: bool = False) -> None:
        self.preview = preview
        if self._fitted or not keep_view:
            self.fit()
        self.update()

    def set_channel(self, channel: int | None) -> None:
        """0 to 3 shows that channel alone, in grey."""
        self._channel = channel
        self.update()

    def fit(self) -> None:
        """A small picture grows by a whole factor, so that its texels are all one size."""
        size = self._image_size()
        room = min((self.width() - 2 * _MARGIN) / size.width(), (self.height() - 2 * _MARGIN) / size.height())
        room *= self.devicePixelRatioF()
        self._look_at(QRectF(QPointF(), size).center(), math.floor(room) if room > 1 else room)
        self._fitted = True

    def actual_size(self) -> None:
        self._look_at(self._centre, 1.0)

    def image_rect(self) -> QRectF:
        corner = QRectF(self.rect()).center() - self._centre * self._scale()
        return QRectF(corner.toPoint(), self._image_size() * self._scale())

    def texel_at(self, point: QPointF) -> QPoint | None:
        place = self._to_image(point)
        size = self._image_size()
        inside = self.preview and 0 <= place.x() < size.width() and 0 <= place.y() < size.height()
        return QPoint(int(place.x()), int(place.y())) if inside else None

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self._zoom_about(event.position(), event.value() * PINCH_NOTCHES)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_to is not None:
            self._pan(event.position() - self._dragged_to)
            self._dragged_to = event.position()
        self.pointed.emit(self.texel_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = None

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_about(event.position(), wheel_notches(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        middle = QRectF(self.rect()).center()
        if notches := key_notches(event):
            self._zoom_about(middle, notches)
        elif direction := key_direction(event):
            self._pan(QPointF(*direction) * _KEY_PAN)
        else:
            super().keyPressEvent(event)
            return
        self.pointed.emit(self.texel_at(middle))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().viewport))
            if self.preview:
                painter.fillRect(self.image_rect().intersected(QRectF(self.rect())), checkerboard())
                self._paint_image(painter, self.preview)

    def _paint_image(self, painter: QPainter, preview: ImagePreview) -> None:
        """Only the visible part of the nearest level, so that the cost is that of the view, not the file."""
        level = preview.levels[min(max(math.floor(-math.log2(self.zoom)), 0), len(preview.levels) - 1)]
        if preview.enlarged is not None and self.zoom > 1:
            level = preview.enlarged
        whole = self.image_rect()
        across, down = whole.width() / level.shape[1], whole.height() / level.shape[0]
        seen = QRectF(-whole.x() / across, -whole.y() / down, self.width() / across, self.height() / down)
        crop = seen.toAlignedRect().intersected(QRect(0, 0, level.shape[1], level.shape[0]))
        if crop.isEmpty():
            return
        pixels = level[crop.top() : crop.bottom() + 1, crop.left() : crop.right() + 1]
        if self._channel is not None:
            grey = pixels[..., self._channel]
            pixels = np.dstack([grey, grey, grey, np.full_like(grey, 255)])
        place = QRectF(crop.x() * across, crop.y() * down, crop.width() * across, crop.height() * down)
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 1 or level is preview.enlarged
        )
        painter.drawImage(place.translated(whole.topLeft()), to_qimage(pixels))

    def _image_size(self) -> QSizeF:
        return QSizeF(self.preview.image.width, self.preview.image.height) if self.preview else QSizeF(1, 1)

    def _scale(self) -> float:
        return self.zoom / self.devicePixelRatioF()

    def _to_image(self, point: QPointF) -> QPointF:
        return (point - self.image_rect().topLeft()) / self._scale()

    def _pan(self, by: QPointF) -> None:
        self._look_at(self._centre - by / self._scale(), self.zoom)

    def _zoom_about(self, point: QPointF, notches: float) -> None:
        under = self._to_image(point)
        zoom = _bounded(self.zoom * _ZOOM_A_NOTCH**notches)
        self._look_at(under + (self._centre - under) * (self.zoom / zoom), zoom)

    def _look_at(self, centre: QPointF, zoom: float) -> None:
        """The middle of the view stays on the picture, so it cannot be lost."""
        size = self._image_size()
        self._centre = QPointF(min(max(centre.x(), 0), size.width()), min(max(centre.y(), 0), size.height()))
        self.zoom, self._fitted = _bounded(zoom), False
        self.update()
        self.view_changed.emit()


def _bounded(zoom: float) -> float:
    return min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
