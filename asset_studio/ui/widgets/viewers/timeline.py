"""The scrub bar of a clip, with a tick at each key, and handles to trim it by."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QWidget

from asset_studio.core.arrays import Floats
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import pen
from asset_studio.ui.widgets.viewers.playback import Playback

_INSET = 8
_TRACK_Y = 12
_TICK_GAP = 3
"""Pixels: closer ticks would merge into a bar."""
_REACH = 8
"""Pixels within which a press takes a handle, and a handle lands on a key."""
_SHORTEST = 0.001


class Timeline(QAbstractSlider):
    """Scrubs a clip. A slider, so that a screen reader can tell its value, in milliseconds."""

    span_changed = Signal()

    def __init__(self, playback: Playback, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Timeline")
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(60)
        self.keys: Floats = np.empty(0)
        self.skipped_keys: Floats = np.empty(0)
        self._playback = playback
        self.span: tuple[float, float] | None = None
        """The seconds at which the two handles stand, while there are any."""
        self._handle: int | None = None
        self._resume = False
        self.setMouseTracking(True)
        self.setSingleStep(33)
        self.setPageStep(250)
        self.actionTriggered.connect(lambda: playback.seek(self.sliderPosition() / 1000))
        playback.changed.connect(self._follow)

    def set_keys(self, keys: Floats, skipped_keys: Floats) -> None:
        """`skipped_keys` belong to channels that the engine does not play."""
        self.keys, self.skipped_keys = keys, skipped_keys
        self.setToolTip("Triangles mark keys that the engine skips" if len(skipped_keys) else "")
        self.update()

    def set_span(self, span: tuple[float, float] | None) -> None:
        self.span, self._handle = span, self._handle if span else None
        self.span_changed.emit()
        self.update()

    def move_handle(self, handle: int, seconds: float) -> None:
        """0 is the first. The picture shows the pose at the handle."""
        if self.span:
            start, end = self.span
            duration = self._playback.duration
            if handle:
                end = (
                    duration
                    if seconds > duration - _SHORTEST
                    else min(max(seconds, start + _SHORTEST), duration)
                )
            else:
                start = max(min(seconds, end - _SHORTEST), 0.0)
            self.set_span((start, end))
            self._playback.seek(end if handle else start)

    def x_of(self, seconds: float) -> float:
        return _INSET + seconds * self._pixels_a_second()

    def sizeHint(self) -> QSize:
        return QSize(200, 28)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._resume = self._playback.playing
            self._playback.pause()
            self._handle = self._handle_at(event.position().x())
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        seconds = (x - _INSET) / self._pixels_a_second()
        if not self.isSliderDown():
            is_near = self._handle_at(x) is not None
            self.setCursor(Qt.CursorShape.SizeHorCursor if is_near else Qt.CursorShape.ArrowCursor)
        elif self._handle is None:
            self._playback.seek(seconds)
        else:
            self.move_handle(self._handle, self._on_a_key(seconds))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            if self._resume:
                self._playback.play()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._playback.step(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colors()
        head = self.x_of(self._playback.time)
        with QPainter(self) as painter:
            painter.setPen(pen(palette.dim))
            painter.drawLines(
                [QLineF(x, _TRACK_Y + 7, x, _TRACK_Y + 10) for x in self._ticks(self.keys, _TICK_GAP)]
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.note))
            for x in self._ticks(self.skipped_keys, 2 * _TICK_GAP):
                painter.drawPolygon(QPolygonF([QPointF(x - 2.5, 2), QPointF(x + 2.5, 2), QPointF(x, 7)]))
            painter.setBrush(QColor(palette.border))
            painter.drawRoundedRect(QRectF(_INSET, _TRACK_Y - 2, self.width() - 2 * _INSET, 4), 2, 2)
            if not self.isEnabled():
                return
            painter.setBrush(QColor(palette.accent))
            left, right = map(self.x_of, self.span) if self.span else (_INSET, head)
            painter.drawRoundedRect(QRectF(left, _TRACK_Y - 2, right - left, 4), 2, 2)
            if self.span:
                self._paint_handles(painter, *map(self.x_of, self.span))
                painter.setBrush(QColor(palette.accent))
            if self.hasFocus():
                painter.setPen(pen(palette.text, 1.5))
            painter.drawEllipse(QPointF(head, _TRACK_Y), 5.5, 5.5)

    def _paint_handles(self, painter: QPainter, left: float, right: float) -> None:
        painter.setBrush(QColor(colors().text))
        for x in (left - 6, right):
            painter.drawRoundedRect(QRectF(x, _TRACK_Y - 10, 6, 20), 2, 2)

    def _handle_at(self, x: float) -> int | None:
        if self.span is None:
            return None
        left, right = map(self.x_of, self.span)
        handle = int(x > (left + right) / 2)
        return handle if abs(x - (left, right)[handle]) <= _REACH else None

    def _on_a_key(self, seconds: float) -> float:
        """A loop closes on a key, which a mouse could never hit."""
        clip = self._playback.clip
        keys = clip.key_times if clip else np.empty(0)
        nearest = float(keys[np.abs(keys - seconds).argmin()]) if len(keys) else seconds
        return nearest if abs(nearest - seconds) * self._pixels_a_second() <= _REACH else round(seconds, 3)

    def _pixels_a_second(self) -> float:
        return (self.width() - 2 * _INSET) / (self._playback.duration or 1.0)

    def _ticks(self, times: Floats, gap: int) -> list[float]:
        xs = np.round(_INSET + times[times >= 0] * self._pixels_a_second())
        _, firsts = np.unique(xs // gap, return_index=True)
        return [float(x) for x in xs[firsts]]

    def _follow(self) -> None:
        self.setEnabled(self._playback.duration > 0)
        self.setMaximum(min(round(self._playback.duration * 1000), 2**31 - 1))
        self.setValue(min(round(self._playback.time * 1000), self.maximum()))
        self.update()
