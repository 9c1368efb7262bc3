"""The scrub bar of a clip, with a tick at each key."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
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


class Timeline(QAbstractSlider):
    """Scrubs a clip. A slider, so that a screen reader can tell its value, in milliseconds."""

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
        self._resume = False
        self.setSingleStep(33)
        self.setPageStep(250)
        self.actionTriggered.connect(lambda: playback.seek(self.sliderPosition() / 1000))
        playback.changed.connect(self._follow)

    def set_keys(self, keys: Floats, skipped_keys: Floats) -> None:
        """`skipped_keys` belong to channels that the engine does not play."""
        self.keys, self.skipped_keys = keys, skipped_keys
        self.setToolTip("Triangles mark keys that the engine skips" if len(skipped_keys) else "")
        self.update()

    def x_of(self, seconds: float) -> float:
        return _INSET + seconds * self._pixels_a_second()

    def sizeHint(self) -> QSize:
        return QSize(200, 28)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._resume = self._playback.playing
            self._playback.pause()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._playback.seek((event.position().x() - _INSET) / self._pixels_a_second())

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
            painter.drawRoundedRect(QRectF(_INSET, _TRACK_Y - 2, head - _INSET, 4), 2, 2)
            if self.hasFocus():
                painter.setPen(pen(palette.text, 1.5))
            painter.drawEllipse(QPointF(head, _TRACK_Y), 5.5, 5.5)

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
