"""Paints the rows of the tree and the table, and the tiles of the grid."""

import re
from bisect import bisect_right
from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from asset_studio.project.catalogue import Catalogue
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.captions import figures, ignored_words
from asset_studio.ui.browser.columns import NAME
from asset_studio.ui.browser.model import AssetModel
from asset_studio.ui.browser.outline import Folder
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import LEFT, RIGHT, TilePainter

_INDENT = 12
_GAP = 8
_LEAST_HINT = 56
_ROOMY = 340
"""A row at least this wide also shows the asset's main figure."""
_WORD_START = re.compile(r"(?<=[-_ ])[^-_ ]|(?<=[a-z])[A-Z]|(?<=.)\.")
_LONGEST_LINE = 60
_ELIDE_END = Qt.TextElideMode.ElideRight


def row_height(view: QAbstractItemView) -> int:
    return max(28, view.fontMetrics().height() + 10)


class AssetDelegate(QStyledItemDelegate):
    """What the painters of the three views share."""

    def __init__(
        self, view: QAbstractItemView, model: AssetModel, tile_painter: TilePainter, catalogue: Catalogue
    ) -> None:
        super().__init__(view)
        self.found_by: Callable[[str], str] = lambda name: ""
        """Why the search found an asset, where its name does not say."""
        self._view = view
        self._model = model
        self._tile_painter = tile_painter
        self._catalogue = catalogue

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, row_height(self._view))

    def _name_color(self, asset: Asset) -> str:
        return colors().dim if self._tile_painter.is_dimmed(asset) else colors().text

    def _main_figure(self, asset: Asset) -> str:
        return next(iter(figures(self._catalogue.facts(asset.name))), "")

    def _paint_asset(self, painter: QPainter, rect: QRect, asset: Asset, label: str, hint: str) -> None:
        """Thumbnail, name, a hint in the room that is left, and the badge."""
        tile_painter, side = self._tile_painter, rect.height() - 4
        tile_painter.thumbnail(painter, QRect(rect.x(), rect.y() + 2, side, side), asset, 4)
        rect = rect.adjusted(side + _GAP, 0, 0, 0)
        if status := tile_painter.badge_of(asset):
            tile_painter.badge(painter, QRect(rect.right() - 15, rect.y(), 16, rect.height()), status)
            rect.adjust(0, 0, -16 - _GAP // 2, 0)
        prefix, slash, stem = label.rpartition("/")
        if slash:
            # The name matters more than its folder, so the folder is the first to be cut.
            room = QRect(rect)
            room.setWidth(max(rect.width() - painter.fontMetrics().horizontalAdvance(stem) - 2, 0))
            taken = tile_painter.text(
                painter, room, prefix + slash, colors().dim, elide=Qt.TextElideMode.ElideLeft
            )
            rect.adjust(taken, 0, 0, 0)
        rect.adjust(tile_painter.text(painter, rect, stem, self._name_color(asset)) + _GAP, 0, 0, 0)
        if hint and rect.width() >= _LEAST_HINT:
            tile_painter.text(painter, rect, hint, colors().dim, RIGHT, _ELIDE_END)


class TreeDelegate(AssetDelegate):
    """Paints the tree's rows.

    It draws the indentation and the arrows too, so that a highlight spans the whole row.
    """

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._model.entry(index)
        depth, above = 0, index.parent()
        while above.isValid():
            depth, above = depth + 1, above.parent()
        painter.save()
        painter.setFont(option.font)
        row = option.rect.adjusted(4, 0, -4, 0)
        self._tile_painter.highlight(painter, option, row, 5)
        inner = row.adjusted(4 + min(depth * _INDENT, row.width() // 2), 0, -6, 0)
        if isinstance(entry, Folder):
            self._paint_folder(painter, inner, entry, bool(option.state & QStyle.StateFlag.State_Open))
        elif entry:
            label = entry.name.rpartition("/")[2] if self._model.folder_above(index).on_disk else entry.name
            hint = self.found_by(entry.name) or (
                ignored_words(entry) if self._tile_painter.is_dimmed(entry) else ""
            )
            hint = hint or (self._main_figure(entry) if row.width() >= _ROOMY else "")
            self._paint_asset(painter, inner, entry, label, hint)
        painter.restore()

    def _paint_folder(self, painter: QPainter, rect: QRect, folder: Folder, is_open: bool) -> None:
        tile_painter, palette = self._tile_painter, colors()
        glyphs = ["chevron-down" if is_open else "chevron-right"]
        if folder.on_disk:
            glyphs.append("folder-open-outline" if is_open else "folder-outline")
        for name in glyphs:
            tile_painter.glyph(painter, QRect(rect.x(), rect.y(), 16, rect.height()), name, palette.dim)
            rect = rect.adjusted(20, 0, 0, 0)
        rect.adjust(
            0, 0, -tile_painter.text(painter, rect, f"{folder.count:,}", palette.dim, RIGHT) - _GAP, 0
        )
        if not folder.on_disk:
            font = painter.font()
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
        tile_painter.text(painter, rect, folder.title, palette.text if folder.starts_open else palette.dim)


class TableDelegate(AssetDelegate):
    """Paints the table's cells."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        asset, column = self._model.entry(index), self._model.columns[index.column()]
        if not isinstance(asset, Asset):
            return
        painter.save()
        painter.setFont(option.font)
        option.state &= ~QStyle.StateFlag.State_MouseOver  # it would light one cell, not the row
        self._tile_painter.highlight(painter, option, option.rect, 0)
        rect = option.rect.adjusted(_GAP, 0, -_GAP, 0)
        if column is NAME:
            self._paint_asset(
                painter, rect.adjusted(0, 0, _GAP, 0), asset, asset.name, self.found_by(asset.name)
            )
        else:
            align = RIGHT if column.figure else LEFT
            self._tile_painter.text(painter, rect, index.data(), self._name_color(asset), align, _ELIDE_END)
        painter.restore()


class TileDelegate(AssetDelegate):
    """Paints the grid's tiles."""

    MARGIN = 4
    _SMALL = 100

    width = 90

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self.width, self.width + 2 * self._view.fontMetrics().height() + 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        asset = self._model.entry(index)
        if not isinstance(asset, Asset):
            return
        painter.save()
        tile_painter, centred = self._tile_painter, Qt.AlignmentFlag.AlignCenter
        tile_painter.highlight(painter, option, option.rect, 8)
        side = option.rect.width() - 2 * self.MARGIN
        picture = QRect(option.rect.x() + self.MARGIN, option.rect.y() + self.MARGIN, side, side)
        tile_painter.thumbnail(painter, picture, asset, 6)
        if status := tile_painter.badge_of(asset):
            inset = 3 if side >= 64 else -2  # on a small tile it would hide the picture
            disc = QRect(picture.right() - 17 - inset, picture.y() + inset, 18, 18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().panel))
            painter.drawEllipse(disc)
            tile_painter.badge(painter, disc, status)
        font = QFont(option.font)
        font.setPixelSize(QFontInfo(font).pixelSize() - (self.width < self._SMALL))
        painter.setFont(font)
        line = QRect(picture.x() - 2, picture.bottom() + 3, side + 4, option.fontMetrics.height())
        first, rest = _wrap(asset.name.rpartition("/")[2], painter.fontMetrics(), line.width())
        hint = self.found_by(asset.name) or (ignored_words(asset) if tile_painter.is_dimmed(asset) else "")
        tile_painter.text(painter, line, first, self._name_color(asset), centred, Qt.TextElideMode.ElideNone)
        line.translate(0, line.height() - 1)
        if rest:
            tile_painter.text(
                painter, line, rest, self._name_color(asset), centred, Qt.TextElideMode.ElideLeft
            )
        elif hint or painter.fontMetrics().horizontalAdvance(hint := self._main_figure(asset)) < line.width():
            tile_painter.text(painter, line, hint, colors().dim, centred, _ELIDE_END)
        painter.restore()


def _wrap(name: str, metrics: QFontMetrics, width: int) -> tuple[str, str]:
    """Two lines. It breaks between the words of `BigOak` or `big_oak.glb`, unless that would cut text off."""
    if metrics.horizontalAdvance(name) <= width:
        return name, ""
    ends = range(1, min(len(name), _LONGEST_LINE))
    most = max(1, bisect_right(ends, width, key=lambda end: metrics.horizontalAdvance(name[:end])))
    word = max((found.start() for found in _WORD_START.finditer(name[: most + 1])), default=0)
    at = word if word and (word > most - 3 or metrics.horizontalAdvance(name[word:]) <= width) else most
    return name[:at].rstrip(), name[at:]
