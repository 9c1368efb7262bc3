"""A sound's waveform, a lane for each channel, with a playhead and a range to drag."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import Plot, pen, pyqtgraph
from asset_studio.ui.widgets.viewers.navigation import key_notches, wheel_notches

_LANE = 2.3
"""A lane's height, of which 2 is full scale."""
_MOST_LANES = 8
_ZOOM_A_NOTCH = 0.75
_FEWEST_FRAMES = 32
_KEY_SEEK = 0.02
_GRIP = 8
"""How near to an end of the range a press takes hold of it, in pixels."""


class WavePlot(Plot):
    """Shows a sound's waveform.

    It draws only the outline of what is in view, one stroke a pixel, so length costs nothing.
    """

    sought = Signal(float)
    range_dragged = Signal(float, float)

    def __init__(self) -> None:
        super().__init__("Waveform")
        self.setAccessibleDescription("The arrow keys seek, plus and minus zoom, F shows it all.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.item.layout.setContentsMargins(0, 12, 16, 4)
        self.item.getAxis("left").setWidth(36)
        self.item.getAxis("left").setStyle(tickLength=0)
        self.span = (0.0, 1.0)
        self.time = 0.0
        self.curve = pyqtgraph().PlotCurveItem(skipFiniteCheck=True)
        self.clip_marks = pyqtgraph().ScatterPlotItem(symbol="t", size=8, pen=None)
        self.item.addItem(self.curve)
        self.item.addItem(self.clip_marks)
        self._waveform: Waveform | None = None
        self._dragged_to = 0.0
        self._range: tuple[float, float] | None = None
        self._anchor: float | None = None
        """While the range is dragged: the end that stays."""
        self.setMouseTracking(True)
        self.range_marks = _RangeMarks(self)
        self.playhead = _Playhead(self)
        self.item.vb.sigResized.connect(lambda: self._draw())
        self.restyled.connect(self._draw)

    def set_waveform(self, waveform: Waveform | None, keep_view: bool = False) -> None:
        zoomed = keep_view and self.span[1] - self.span[0] < self._duration()
        self._waveform = waveform
        lanes = min(waveform.audio.channels, _MOST_LANES) if waveform else 1
        names = {1: ["M"], 2: ["L", "R"]}.get(lanes, [str(lane + 1) for lane in range(lanes)])
        self.item.getAxis("left").setTicks([[(-lane * _LANE, name) for lane, name in enumerate(names)]])
        self.item.setYRange(-(lanes - 0.5) * _LANE, _LANE / 2, padding=0)
        if zoomed:
            self.show_span(self.span[0], self.span[1] - self.span[0])
        else:
            self.show_all()

    def show_span(self, start: float, length: float) -> None:
        length = min(length, self._duration())
        start = min(max(start, 0.0), self._duration() - length)
        self.span = (start, start + length)
        self.item.setXRange(*self.span, padding=0)
        self._draw()

    def show_all(self) -> None:
        self.show_span(0.0, self._duration())

    def set_time(self, seconds: float) -> None:
        """The view turns a page when the playhead runs out of it."""
        start, end = self.span
        was_seen, self.time = start <= self.time <= end, seconds
        if was_seen and not start <= seconds <= end:
            self.show_span(seconds, end - start)
        self._place_playhead()

    def set_range(self, span: tuple[float, float] | None) -> None:
        self._range = span
        hint = "Drag across what to keep, or drag either end. I and O put the ends at the playhead."
        self.setToolTip(hint if span else "")
        self._place_range()

    def x_of(self, seconds: float) -> float:
        area = self.item.vb.sceneBoundingRect()
        return float(area.left() + (seconds - self.span[0]) / (self.span[1] - self.span[0]) * area.width())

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

    def _draw(self) -> None:
        if self._waveform is None:
            self.curve.clear()
            return
        columns = max(int(self.item.vb.width() * self.devicePixelRatioF()), 1)
        times, lows, highs = self._waveform.outline(*self.span, columns)
        lanes = min(lows.shape[1], _MOST_LANES)
        # One line that zigzags between each column's low and high, broken between lanes.
        levels = np.stack([lows, highs], axis=1).reshape(-1, lows.shape[1])[:, :lanes].clip(-1.1, 1.1)
        joined = np.ones((lanes, len(levels)), bool)
        joined[:, -1:] = False
        heights = (levels - np.arange(lanes) * _LANE).T.ravel()
        self.curve.setData(
            np.tile(times.repeat(2), lanes), heights, connect=joined.ravel(), pen=pen(colors().accent)
        )
        clipped = self._waveform.clipped_times
        marks = clipped[slice(*np.searchsorted(clipped, self.span))]
        marks = marks[
            np.unique((marks / (self.span[1] - self.span[0]) * columns / 8).astype(np.int64), True)[1]
        ]
        self.clip_marks.setData(marks, np.full(len(marks), 1.1), brush=colors().bad)
        self._place_range()
        self._place_playhead()

    def _place_range(self) -> None:
        area = self.item.vb.sceneBoundingRect().toRect().adjusted(-_GRIP, 0, _GRIP, 0)
        kept = self._kept()
        self.range_marks.setVisible(kept is not None)
        self.range_marks.setGeometry(area)
        self.range_marks.ends = [self.x_of(each) - area.left() for each in kept or (0, 0)]
        self.range_marks.update()

    def _place_playhead(self) -> None:
        area = self.item.vb.sceneBoundingRect()
        self.playhead.setVisible(self.span[0] <= self.time <= self.span[1])
        x = self.x_of(min(max(self.time, self.span[0]), self.span[1]))
        self.playhead.setGeometry(round(x), int(area.top()), 2, int(area.height()))


class _RangeMarks(QWidget):
    """Dims what lies outside the range, and gives each end a grip."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.ends = [0.0, 0.0]
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width(), self.height()
        left, right = (min(max(x, -_GRIP), width + _GRIP) for x in self.ends)
        veil = QColor(colors().panel)
        veil.setAlpha(190)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(_GRIP, 0, max(left - _GRIP, 0), height), veil)
            painter.fillRect(QRectF(right, 0, max(width - _GRIP - right, 0), height), veil)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors().text)
            for x in (round(left), round(right)):
                painter.drawRect(QRectF(x, 0, 1, height))
                painter.drawRoundedRect(QRectF(x - 4, height / 2 - 16, 9, 32), 4, 4)


class _Playhead(QWidget):
    """Marks the time that is playing.

    A widget of its own, so that moving it repaints a sliver of the plot and no more.
    """

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colors().text)
