"""Paints the rows of the tree and the table."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from asset_studio.ui.browser.captions import figures
from asset_studio.ui.browser.columns import NAME
from asset_studio.ui.browser.entries import Entries, EntrySummary
from asset_studio.ui.browser.model import AssetModel
from asset_studio.ui.browser.outline import Entry, Folder
from asset_studio.ui.browser.places import GAME_GLYPH
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cells import LEFT, RIGHT, Index
from asset_studio.ui.widgets.tile_painter import TilePainter

_INDENT = 12
_GAP = 8
_LEAST_HINT = 56
_ROOMY = 340
"""A row at least this wide also shows the asset's main figure."""
_ELIDE_END = Qt.TextElideMode.ElideRight


def row_height(view: QAbstractItemView) -> int:
    return max(28, view.fontMetrics().height() + 10)


class AssetDelegate(QStyledItemDelegate):
    """What the painters of the three views share."""

    def __init__(
        self, view: QAbstractItemView, model: AssetModel, tile_painter: TilePainter, entries: Entries
    ) -> None:
        super().__init__(view)
        self.found_by: Callable[[Entry], str] = lambda entry: ""
        """Why the search found an asset, where its name does not say."""
        self.playing: Callable[[Index, QPixmap | None], QPixmap | None] = lambda index, still: still
        """The picture of the moment, given the thumbnail."""
        self._view = view
        self._model = model
        self._tile_painter = tile_painter
        self._entries = entries

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, row_height(self._view))

    def _name_color(self, summary: EntrySummary) -> str:
        return colors().dim if summary.dimmed else colors().text

    def _main_figure(self, summary: EntrySummary) -> str:
        return next(iter(figures(summary.facts)), "")

    def _paint_picture(
        self,
        painter: QPainter,
        rect: QRect,
        entry: Entry,
        summary: EntrySummary,
        radius: float,
        playing: Callable[[QPixmap | None], QPixmap | None] = lambda still: still,
    ) -> None:
        pixmap = playing(
            self._entries.pixmap(entry, round(rect.width() * painter.device().devicePixelRatioF()))
        )
        self._tile_painter.card(painter, rect, pixmap, summary.kind, radius, summary.dimmed, summary.path)

    def _paint_asset(
        self, painter: QPainter, rect: QRect, entry: Entry, summary: EntrySummary, label: str, hint: str
    ) -> None:
        """Thumbnail, name, a hint in the room that is left, the marks and the badge."""
        tile_painter, side = self._tile_painter, rect.height() - 4
        self._paint_picture(painter, QRect(rect.x(), rect.y() + 2, side, side), entry, summary, 4)
        rect = rect.adjusted(side + _GAP, 0, 0, 0)

        def next_mark() -> QRect:
            rect.adjust(0, 0, -16 - _GAP // 2, 0)
            return QRect(rect.right() + 1 + _GAP // 2, rect.y(), 16, rect.height())

        if summary.badge:
            tile_painter.badge(painter, next_mark(), summary.badge)
        if summary.in_game:
            tile_painter.glyph(painter, next_mark(), GAME_GLYPH, colors().accent)
        if summary.favourite:
            tile_painter.glyph(painter, next_mark(), "star", colors().note)
        prefix, slash, stem = label.rpartition("/")
        if slash:
            # The name matters more than its folder, so the folder is the first to be cut.
            room = QRect(rect)
            room.setWidth(max(rect.width() - painter.fontMetrics().horizontalAdvance(stem) - 2, 0))
            taken = tile_painter.text(
                painter, room, prefix + slash, colors().dim, elide=Qt.TextElideMode.ElideLeft
            )
            rect.adjust(taken, 0, 0, 0)
        rect.adjust(tile_painter.text(painter, rect, stem, self._name_color(summary)) + _GAP, 0, 0, 0)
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
            summary = self._entries.summary(entry)
            label = (
                summary.name.rpartition("/")[2] if self._model.folder_above(index).on_disk else summary.name
            )
            hint = self.found_by(entry) or summary.remark
            hint = hint or (self._main_figure(summary) if row.width() >= _ROOMY else "")
            self._paint_asset(painter, inner, entry, summary, label, hint)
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
        entry, column = self._model.entry(index), self._model.columns[index.column()]
        if entry is None or isinstance(entry, Folder):
            return
        painter.save()
        painter.setFont(option.font)
        option.state &= ~QStyle.StateFlag.State_MouseOver  # it would light one cell, not the row
        self._tile_painter.highlight(painter, option, option.rect, 0)
        rect = option.rect.adjusted(_GAP, 0, -_GAP, 0)
        if column is NAME:
            summary = self._entries.summary(entry)
            self._paint_asset(
                painter, rect.adjusted(0, 0, _GAP, 0), entry, summary, summary.name, self.found_by(entry)
            )
        elif text := index.data():
            align, color = RIGHT if column.figure else LEFT, self._name_color(self._entries.summary(entry))
            self._tile_painter.text(painter, rect, text, color, align, _ELIDE_END)
        painter.restore()
