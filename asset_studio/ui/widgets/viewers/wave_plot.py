"""A sound's waveform, a lane for each channel, with a playhead and a range to drag."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from asset_studio.core.arrays import Floats
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import pen
from asset_studio.ui.widgets.viewers.navigation import key_notches, wheel_notches

_MARGINS = (36, 12, -16, -26)
"""Around the lanes, for their names and the seconds."""
_LABEL_ROOM = 70
_LANE = 2.3
"""A lane's height, of which 2 is full scale."""
_MOST_LANES = 8
_ZOOM_A_NOTCH = 0.75
_FEWEST_FRAMES = 32
_KEY_SEEK = 0.02
_GRIP = 8
"""How near to an end of the range a press takes hold of it, in pixels."""


class WavePlot(QWidget):
    """Shows a sound's waveform.

    It draws only the outline of what is in view, one stroke a pixel, so length costs nothing.
    """

    sought = Signal(float)
    range_dragged = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Waveform")
        self.setAccessibleDescription("The arrow keys seek, plus and minus zoom, F shows it all.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.span = (0.0, 1.0)
        self.time = 0.0
        self._waveform: Waveform | None = None
        self._dragged_to = 0.0
        self._range: tuple[float, float] | None = None
        self._anchor: float | None = None
        """While the range is dragged: the end that stays."""
        self._picture: tuple[object, QPixmap] = None, QPixmap()
        """What lies under the playhead and the range, after what it was drawn from."""

    def set_waveform(self, waveform: Waveform | None, keep_view: bool = False) -> None:
        zoomed = keep_view and self.span[1] - self.span[0] < self._duration()
        self._waveform, self._picture = waveform, (None, QPixmap())
        if zoomed:
            self.show_span(self.span[0], self.span[1] - self.span[0])
        else:
            self.show_all()

    def show_span(self, start: float, length: float) -> None:
        length = min(length, self._duration())
        start = min(max(start, 0.0), self._duration() - length)
        self.span = (start, start + length)
        self.update()

    def show_all(self) -> None:
        self.show_span(0.0, self._duration())

    def set_time(self, seconds: float) -> None:
        """The view turns a page when the playhead runs out of it."""
        start, end = self.span
        self.update(self._playhead())
        was_seen, self.time = start <= self.time <= end, seconds
        if was_seen and not start <= seconds <= end:
            self.show_span(seconds, end - start)
        self.update(self._playhead())

    def set_range(self, span: tuple[float, float] | None) -> None:
        self._range = span
        hint = "Drag across what to keep, or drag either end. I and O put the ends at the playhead."
        self.setToolTip(hint if span else "")
        self.update()

    def x_of(self, seconds: float) -> float:
        return float(self._xs(np.array(seconds)))

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self.span, self.size(), self.devicePixelRatioF(), colors()
        if state != self._picture[0]:
            self._picture = state, self._draw_picture()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[1])
            if kept := self._kept():
                self._paint_range(painter, kept)
            painter.fillRect(self._playhead(), colors().text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = event.position().x()
        self._anchor = self._opposite_end(self._dragged_to)
        if self._anchor is None and event.button() == Qt.MouseButton.LeftButton:
            self.sought.emit(self._seen_time_at(self._dragged_to))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, (start, end) = event.position().x(), self.span
        if not event.buttons():
            is_on_end = self._opposite_end(x) is not None
            self.setCursor(Qt.CursorShape.SizeHorCursor if is_on_end else Qt.CursorShape.ArrowCursor)
        elif event.buttons() != Qt.MouseButton.LeftButton:
            self.show_span(start + self._time_at(self._dragged_to) - self._time_at(x), end - start)
            self._dragged_to = x
        elif self._range is None:
            self.sought.emit(self._seen_time_at(x))
        else:
            if self._anchor is None and abs(x - self._dragged_to) >= QApplication.startDragDistance():
                self._anchor = self._seen_time_at(self._dragged_to)
            if self._anchor is not None:
                self._move_range(self._anchor, self._seen_time_at(x))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_about(self._time_at(event.position().x()), wheel_notches(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if notches := key_notches(event):
            self._zoom_about(self.time, notches)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction = 1 if event.key() == Qt.Key.Key_Right else -1
            self.sought.emit(self.time + direction * _KEY_SEEK * (self.span[1] - self.span[0]))
        elif (kept := self._kept()) and event.key() == Qt.Key.Key_I:
            self._move_range(self.time, kept[1] if self.time < kept[1] else self._duration())
        elif kept and event.key() == Qt.Key.Key_O:
            self._move_range(kept[0] if self.time > kept[0] else 0.0, self.time)
        else:
            super().keyPressEvent(event)

    def _duration(self) -> float:
        return (self._waveform.audio.duration if self._waveform else 0.0) or 1.0

    def _time_at(self, x: float) -> float:
        left, right = self.x_of(self.span[0]), self.x_of(self.span[1])
        return self.span[0] + (x - left) / max(right - left, 1.0) * (self.span[1] - self.span[0])

    def _seen_time_at(self, x: float) -> float:
        return min(max(self._time_at(x), self.span[0]), self.span[1])

    def _kept(self) -> tuple[float, float] | None:
        """The range, as far as the sound reaches."""
        return self._range and (min(self._range[0], self._duration()), min(self._range[1], self._duration()))

    def _opposite_end(self, x: float) -> float | None:
        """If `x` is on an end of the range: the other one."""
        if (kept := self._kept()) is None:
            return None
        near, far = sorted(kept, key=lambda end: abs(self.x_of(end) - x))
        return far if abs(self.x_of(near) - x) <= _GRIP else None

    def _move_range(self, *ends: float) -> None:
        start, end = sorted(round(each, 3) for each in ends)
        if start < end and (start, end) != self._range:
            self.set_range((start, end))
            self.range_dragged.emit(start, end)

    def _zoom_about(self, seconds: float, notches: float) -> None:
        if self._waveform:
            start, end = self.span
            length = max((end - start) * _ZOOM_A_NOTCH**notches, _FEWEST_FRAMES / self._waveform.audio.rate)
            self.show_span(seconds - (seconds - start) * length / (end - start), length)

    def _area(self) -> QRectF:
        return QRectF(self.rect().adjusted(*_MARGINS))

    def _playhead(self) -> QRect:
        area = self._area().toRect()
        is_seen = self.span[0] <= self.time <= self.span[1]
        return QRect(round(self.x_of(self.time)), area.top(), 2, area.height()) if is_seen else QRect()

    def _draw_picture(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(colors().panel)
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            self._paint_seconds(painter)
            if self._waveform:
                self._paint_lanes(painter, self._waveform)
                self._paint_clipping(painter, self._waveform.clipped_times)
        return picture

    def _paint_seconds(self, painter: QPainter) -> None:
        area, (start, end) = self._area(), self.span
        least = (end - start) * _LABEL_ROOM / max(area.width(), 1)
        power = math.floor(math.log10(least))
        step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= least)
        painter.setPen(pen(colors().border))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        painter.setPen(pen(colors().dim))
        for number in range(math.ceil(start / step), math.floor(end / step) + 1):
            x = self.x_of(number * step)
            painter.drawLine(QLineF(x, area.bottom(), x, area.bottom() + 3))
            place = QRectF(x - _LABEL_ROOM / 2, area.bottom() + 4, _LABEL_ROOM, -_MARGINS[3])
            painter.drawText(place, Qt.AlignmentFlag.AlignHCenter, f"{number * step:.10g}")

    def _paint_lanes(self, painter: QPainter, waveform: Waveform) -> None:
        area, lanes = self._area(), min(waveform.audio.channels, _MOST_LANES)
        times, lows, highs = waveform.outline(
            *self.span, max(int(area.width() * self.devicePixelRatioF()), 1)
        )
        xs, height = self._xs(times).repeat(2).tolist(), area.height() / lanes
        for lane, name in enumerate({1: "M", 2: "LR"}.get(lanes, "12345678"[:lanes])):
            top = area.top() + lane * height
            painter.setPen(pen(colors().dim))
            painter.drawText(QRectF(0, top, area.left(), height), Qt.AlignmentFlag.AlignCenter, name)
            # One line that zigzags between each column's low and high.
            levels = np.column_stack([lows[:, lane], highs[:, lane]]).ravel().clip(-1.1, 1.1)
            painter.setPen(pen(colors().accent))
            painter.setClipRect(area)
            painter.drawPolyline(list(map(QPointF, xs, (top + height * (0.5 - levels / _LANE)).tolist())))
            painter.setClipping(False)

    def _paint_clipping(self, painter: QPainter, times: Floats) -> None:
        xs, top = self._xs(times[slice(*np.searchsorted(times, self.span))]), self._area().top()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors().bad))
        for x in xs[np.unique(xs // 8, return_index=True)[1]].tolist():
            painter.drawPolygon([QPointF(x - 4, top - 4), QPointF(x + 4, top - 4), QPointF(x, top + 4)])

    def _paint_range(self, painter: QPainter, kept: tuple[float, float]) -> None:
        """Dims what lies outside it, and gives each end a grip."""
        area = self._area()
        left, right = (self.x_of(min(max(each, self.span[0]), self.span[1])) for each in kept)
        veil = QColor(colors().panel)
        veil.setAlpha(190)
        painter.fillRect(QRectF(area.topLeft(), QPointF(left, area.bottom())), veil)
        painter.fillRect(QRectF(QPointF(right, area.top()), area.bottomRight()), veil)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors().text))
        for x in (round(self.x_of(each)) for each in kept if self.span[0] <= each <= self.span[1]):
            painter.drawRect(QRectF(x, area.top(), 1, area.height()))
            painter.drawRoundedRect(QRectF(x - 4, area.center().y() - 16, 9, 32), 4, 4)

    def _xs(self, seconds: Floats) -> Floats:
        area, (start, end) = self._area(), self.span
        return area.left() + (seconds - start) / (end - start) * area.width()
