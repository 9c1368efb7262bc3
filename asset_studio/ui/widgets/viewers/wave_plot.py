"""A sound's waveform, a lane for each channel, with a playhead."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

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


class WavePlot(Plot):
    """Shows a sound's waveform.

    It draws only the outline of what is in view, one stroke a pixel, so length costs nothing.
    """

    sought = Signal(float)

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

    def x_of(self, seconds: float) -> float:
        area = self.item.vb.sceneBoundingRect()
        return float(area.left() + (seconds - self.span[0]) / (self.span[1] - self.span[0]) * area.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = event.position().x()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, (start, end) = event.position().x(), self.span
        if event.buttons() == Qt.MouseButton.LeftButton:
            self.sought.emit(min(max(self._time_at(x), start), end))
        elif event.buttons():
            self.show_span(start + self._time_at(self._dragged_to) - self._time_at(x), end - start)
        self._dragged_to = x

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_about(self._time_at(event.position().x()), wheel_notches(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if notches := key_notches(event):
            self._zoom_about(self.time, notches)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction = 1 if event.key() == Qt.Key.Key_Right else -1
            self.sought.emit(self.time + direction * _KEY_SEEK * (self.span[1] - self.span[0]))
        else:
            super().keyPressEvent(event)

    def _duration(self) -> float:
        return (self._waveform.audio.duration if self._waveform else 0.0) or 1.0

    def _time_at(self, x: float) -> float:
        left, right = self.x_of(self.span[0]), self.x_of(self.span[1])
        return self.span[0] + (x - left) / max(right - left, 1.0) * (self.span[1] - self.span[0])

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
        self._place_playhead()

    def _place_playhead(self) -> None:
        area = self.item.vb.sceneBoundingRect()
        self.playhead.setVisible(self.span[0] <= self.time <= self.span[1])
        x = self.x_of(min(max(self.time, self.span[0]), self.span[1]))
        self.playhead.setGeometry(round(x), int(area.top()), 2, int(area.height()))


class _Playhead(QWidget):
    """Marks the time that is playing.

    A widget of its own, so that moving it repaints a sliver of the plot and no more.
    """

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colors().text)
