"""The slider of a fade, with the foot sink drawn along it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from asset_studio.core.arrays import Floats
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import pen
from asset_studio.ui.widgets.viewers.playback import Playback

_INSET, _TRACK_Y, _DEEPEST = 8, 12, 14  # pixels


class FadeSlider(QAbstractSlider):
    """Sets a fade, in hundredths. Under its track hangs the worst sink at each amount."""

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.setAccessibleName("Fade")
        self.setToolTip("The fade. The shape under it is how far the feet sink at each amount.")
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(60)
        self.setRange(0, 100)
        self._playback = playback
        self._depths: Floats = np.zeros(2)
        self.actionTriggered.connect(lambda: playback.set_fade(self.sliderPosition() / 100))
        playback.changed.connect(lambda: self.setValue(round(playback.fade * 100)))

    def set_depths(self, depths: Floats) -> None:
        """Evenly spaced from end to end, each from 0 to 1."""
        self._depths = depths
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(160, 28)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(event.button() == Qt.MouseButton.LeftButton)
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._playback.set_fade(round((event.position().x() - _INSET) / (self.width() - 2 * _INSET), 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, length = colors(), self.width() - 2 * _INSET
        xs = _INSET + np.linspace(0, length, len(self._depths))
        outline = [
            QPointF(x, _TRACK_Y + 2 + depth * _DEEPEST) for x, depth in zip(xs, self._depths, strict=True)
        ]
        fading = self._playback.fading
        shade = QColor(palette.good if fading and fading.grounded else palette.bad)
        shade.setAlpha(130)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade)
            painter.drawPolygon(
                QPolygonF([QPointF(xs[0], _TRACK_Y + 2), *outline, QPointF(xs[-1], _TRACK_Y + 2)])
            )
            for color, share in ((palette.border, 1.0), (palette.accent, self.value() / 100)):
                painter.setBrush(QColor(color))
                painter.drawRoundedRect(QRectF(_INSET, _TRACK_Y - 2, length * share, 4), 2, 2)
            if self.hasFocus():
                painter.setPen(pen(palette.text, 1.5))
            painter.drawEllipse(QPointF(_INSET + length * self.value() / 100, _TRACK_Y), 5.5, 5.5)
