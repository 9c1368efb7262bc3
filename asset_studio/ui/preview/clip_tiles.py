"""A viewport that is cut into tiles, each with a name and a tick."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from asset_studio.render.camera import View
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import pen
from asset_studio.ui.widgets.viewers.navigation import wheel_notches
from asset_studio.ui.widgets.viewers.viewport import Viewport

NAME_HEIGHT = 22
_GAP = 6


class ClipTile(QWidget):
    """The frame, the name and the tick over one side of the picture."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.name, self.length, self.is_current = "", "", False
        self.tick = QCheckBox(self)
        self.tick.setToolTip("Keep this clip")
        self.tick.move(_GAP, _GAP)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, whole = colors(), self.rect()
        dropped = not (self.tick.isHidden() or self.tick.isChecked())
        band = QRect(0, whole.height() - NAME_HEIGHT, whole.width(), NAME_HEIGHT)
        with QPainter(self) as painter:
            veil = QColor(palette.panel)
            veil.setAlpha(150)
            painter.fillRect(whole if dropped else QRect(), veil)
            painter.fillRect(band, QColor(palette.selected if self.is_current else palette.panel))
            painter.setPen(pen(palette.accent if self.is_current else palette.window, 2))
            painter.drawRect(whole.adjusted(1, 1, -1, -1) if self.is_current else whole)
            painter.setPen(QColor(palette.dim))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(whole.adjusted(0, _GAP, -_GAP, 0), right, self.length)
            painter.setPen(QColor(palette.dim if dropped else palette.text))
            # Names that share a start differ at the end, so it is the middle that goes.
            name = self.fontMetrics().elidedText(self.name, Qt.TextElideMode.ElideMiddle, band.width() - _GAP)
            painter.drawText(band, Qt.AlignmentFlag.AlignCenter, name)


class TiledViewport(Viewport):
    """Shows each side of a scene as a tile. The wheel scrolls, and zooms only with Ctrl."""

    tile_clicked = Signal(int)
    tile_ticked = Signal(int, bool)
    scrolled = Signal(int)
    """By so many rows down."""
    resized = Signal()
    frame_requested = Signal(object)
    """With the `View`, or None. Its owner frames it, as the poses on show keep changing."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Grid of clips")
        self.setAccessibleDescription("The arrow keys move, Space keeps or drops a clip, Enter opens it.")
        self.tiles: list[ClipTile] = []
        self._notches = 0.0

    def place_tiles(self, count: int) -> Sequence[ClipTile]:
        """Over the first `count` sides."""
        for at in range(len(self.tiles), count):
            self.tiles.append(ClipTile(self))
            self.tiles[at].tick.clicked.connect(lambda on, at=at: self.tile_ticked.emit(at, on))
        for at, tile in enumerate(self.tiles):
            tile.setVisible(at < count)
            if at < count:
                tile.setGeometry(*self.scene.cell(at, (self.width(), self.height())))
                tile.update()
        return self.tiles[:count]

    def frame(self, view: View | None = None) -> None:
        self.frame_requested.emit(view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._ends_a_click(event):
            self.tile_clicked.emit(self.side_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._notches += wheel_notches(event)  # a trackpad sends fractions
        if rows := int(self._notches):
            self._notches -= rows
            self.scrolled.emit(-rows)
