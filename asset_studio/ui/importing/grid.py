"""The import dialog's grid of thumbnails with ticks."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from asset_studio.project.catalogue import Status
from asset_studio.ui.importing.tiles import Tile, Tiles
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import TilePainter

_WIDTH = 128
_MARGIN = 5


def tick_rect(tile: QRect) -> QRect:
    """Larger than the box, so that it is easy to hit."""
    return QRect(tile.x() + _MARGIN, tile.y() + _MARGIN, 28, 28)


class TileGrid(QListView):
    """Shows what an import found, for the user to tick."""

    def __init__(self, tiles: Tiles, tile_painter: TilePainter, on_painted: Callable[[Tile], object]) -> None:
        super().__init__()
        self._tiles = tiles
        self.setAccessibleName("Files to import")
        self.setAccessibleDescription("Space ticks or unticks what is selected.")
        self.setModel(tiles)
        self.setItemDelegate(_Delegate(self, tiles, tile_painter, on_painted))
        # Not the icon mode, which paints the hidden rows in its corner once their data has changed.
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setSelectionRectVisible(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setSpacing(2)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)

    @property
    def current(self) -> Tile | None:
        index = self.currentIndex()
        return self._tiles.tiles[index.row()] if index.isValid() else None

    @property
    def shown(self) -> list[Tile]:
        return [tile for row, tile in enumerate(self._tiles.tiles) if not self.isRowHidden(row)]

    @property
    def selected(self) -> list[Tile]:
        return [self._tiles.tiles[index.row()] for index in self.selectedIndexes()]

    def filter(self, text: str) -> None:
        for row, tile in enumerate(self._tiles.tiles):
            about = f"{tile.stem} {tile.kind} {tile.candidate.paths[0]} {self._tiles.hint(tile)}".casefold()
            self.setRowHidden(row, not all(word in about for word in text.casefold().split()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if index.isValid() and tick_rect(self.visualRect(index)).contains(point):
            self._toggle(index)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._toggle(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: Index) -> None:
        """The whole selection follows a tile that is in it."""
        rows = [each.row() for each in self.selectedIndexes()]
        tiles = [self._tiles.tiles[row] for row in (rows if index.row() in rows else [index.row()])]
        self._tiles.tick(tiles, not self._tiles.tiles[index.row()].ticked)


class _Delegate(QStyledItemDelegate):
    """Paints an import's tiles."""

    def __init__(
        self, view: QListView, tiles: Tiles, tile_painter: TilePainter, on_painted: Callable[[Tile], object]
    ) -> None:
        super().__init__(view)
        self._tiles = tiles
        self._tile_painter = tile_painter
        self._on_painted = on_painted

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_WIDTH, _WIDTH + 2 * option.fontMetrics.height() + 4)

    def editorEvent(self, *_: object) -> bool:
        return False  # the view handles ticks, since they are not where Qt would look

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tiles, tile_painter, palette = self._tiles, self._tile_painter, colors()
        tile = tiles.tiles[index.row()]
        self._on_painted(tile)
        status, wanted = tiles.status(tile), tiles.is_wanted(tile)
        painter.save()
        tile_painter.highlight(painter, option, option.rect, 8)
        side = option.rect.width() - 2 * _MARGIN
        picture = QRect(option.rect.x() + _MARGIN, option.rect.y() + _MARGIN, side, side)
        tile_painter.card(painter, picture, tile.pixmap, tile.kind, 6, dimmed=not wanted)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.panel))
        disc = QRect(picture.right() - 21, picture.y() + 5, 18, 18)
        painter.drawEllipse(disc)
        if status is Status.FAILS and tiles.needs_lossy(tile):
            tile_painter.glyph(painter, disc, "help-circle", palette.note)
        else:
            tile_painter.badge(painter, disc, status)
        if status is not Status.FAILS:
            box = tick_rect(option.rect)
            painter.drawRoundedRect(box.adjusted(5, 5, -5, -5), 3, 3)
            glyph = ("checkbox-marked", palette.accent) if wanted else ("checkbox-blank-outline", palette.dim)
            tile_painter.glyph(painter, box, *glyph, size=22)
        line = QRect(picture.x(), picture.bottom() + 4, side, option.fontMetrics.height())
        centred = Qt.AlignmentFlag.AlignCenter
        tile_painter.text(painter, line, tiles.title(tile), palette.text if wanted else palette.dim, centred)
        asks = tiles.needs_lossy(tile) or (wanted and tile.placement is not None and tile.placement.clashes)
        line.translate(0, line.height())
        tile_painter.text(painter, line, tiles.hint(tile), palette.note if asks else palette.dim, centred)
        painter.restore()
