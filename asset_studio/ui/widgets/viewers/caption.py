"""Small labels that float over a picture."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from asset_studio.ui.theme import colors

_BACKING_ALPHA = 215


class Caption(QLabel):
    """Plain text on its own backing, so that it reads over any sky. Clicks pass through it."""

    def __init__(self, parent: QWidget, role: str | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setProperty("padded", True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_text(self, text: str, widest: int) -> None:
        """Wraps at `widest` pixels. No text hides it."""
        self.setVisible(bool(text))
        self.setText(text)
        self.setWordWrap(False)
        size = self.sizeHint()
        if size.width() > widest:
            self.setWordWrap(True)
            self.resize(widest, self.heightForWidth(widest))
        else:
            self.resize(size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_backing(painter, QRectF(self.rect()))
        super().paintEvent(event)


def paint_backing(painter: QPainter, rect: QRectF) -> None:
    backing = QColor(colors().panel)
    backing.setAlpha(_BACKING_ALPHA)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(rect, 5, 5)
    painter.restore()
