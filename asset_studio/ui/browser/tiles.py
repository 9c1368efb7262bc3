"""Paints the tiles of the grid, and the headings between them."""

import re
from bisect import bisect_right
from functools import lru_cache, partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from asset_studio.ui.browser.captions import metres
from asset_studio.ui.browser.delegates import AssetDelegate
from asset_studio.ui.browser.entries import EntrySummary
from asset_studio.ui.browser.outline import Folder
from asset_studio.ui.browser.places import GAME_GLYPH
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import tint

_WORD_START = re.compile(r"(?<=[-_ /])[^-_ /]|(?<=[a-z])[A-Z]|(?<=.)\.")
_LONGEST_LINE = 60
_DISC = 18
_SMALL = 100
_TINY = 64
"""On a picture smaller than this, the marks stand back so as not to hide it."""
_CENTRED = Qt.AlignmentFlag.AlignCenter
_Elide = Qt.TextElideMode


class TileDelegate(AssetDelegate):
    """Paints the grid's tiles and headings."""

    MARGIN = 4

    def height_for(self, width: int) -> int:
        return width + 2 * self._view.fontMetrics().height() + 1

    def has_star_at(self, index: Index, point: QPoint) -> bool:
        """On a tiny tile it would be hit by mistake."""
        picture = self.picture_rect(self._view.visualRect(index))
        return picture.width() >= _TINY and _corner(picture, left=True, top=True).contains(point)

    def picture_rect(self, tile: QRect) -> QRect:
        side = tile.width() - 2 * self.MARGIN
        return QRect(tile.x() + self.MARGIN, tile.y() + self.MARGIN, side, side)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._model.entry(index)
        if entry is None or isinstance(entry, Folder):
            return
        painter.save()
        summary, picture = self._entries.summary(entry), self.picture_rect(option.rect)
        self._tile_painter.highlight(painter, option, option.rect, 8)
        self._paint_picture(painter, picture, entry, summary, 6, partial(self.playing, index))
        self._paint_marks(painter, picture, summary, bool(option.state & QStyle.StateFlag.State_MouseOver))
        painter.setFont(_smaller(font := option.font.toString(), narrow := option.rect.width() < _SMALL))
        line = QRect(picture.x() - 1, picture.bottom() + 3, picture.width() + 2, option.fontMetrics.height())
        first, rest = _wrap(summary.caption, font, narrow, line.width())
        text, color = self._tile_painter.text, self._name_color(summary)
        text(painter, line, first, color, _CENTRED, _Elide.ElideNone)
        line.translate(0, line.height() - 1)
        hint = self.found_by(entry) or summary.remark
        if rest:
            text(painter, line, rest, color, _CENTRED, _Elide.ElideLeft)
        elif (
            hint or painter.fontMetrics().horizontalAdvance(hint := self._main_figure(summary)) < line.width()
        ):
            text(painter, line, hint, colors().dim, _CENTRED, _Elide.ElideRight)
        painter.restore()

    def paint_heading(self, painter: QPainter, rect: QRect, group: Folder) -> None:
        painter.save()
        text, palette, rect = self._tile_painter.text, colors(), rect.adjusted(10, 2, -8, 0)
        count, plain, bold = f"{group.count:,}", painter.font(), painter.font()
        bold.setWeight(QFont.Weight.DemiBold)
        room = rect.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(count) - 10, 0)
        painter.setFont(bold)
        rect.adjust(text(painter, room, group.title, palette.text) + 8, 0, 0, 0)
        painter.setFont(plain)
        rect.adjust(text(painter, rect, count, palette.dim) + 8, 0, 0, 0)
        painter.fillRect(rect.x(), rect.center().y() + 1, max(rect.width(), 0), 1, QColor(palette.border))
        painter.restore()

    def _paint_marks(self, painter: QPainter, picture: QRect, summary: EntrySummary, hovered: bool) -> None:
        tile_painter, palette, roomy = self._tile_painter, colors(), picture.width() >= _TINY

        def disc(left: bool, top: bool) -> QRect:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.panel))
            painter.drawEllipse(rect := _corner(picture, left, top))
            return rect

        if summary.badge:
            tile_painter.badge(painter, disc(left=False, top=True), summary.badge)
        if summary.favourite or (hovered and roomy):
            star = ("star", palette.note) if summary.favourite else ("star-outline", palette.dim)
            tile_painter.glyph(painter, disc(left=True, top=True), *star)
        if summary.in_game:
            tile_painter.glyph(painter, disc(left=False, top=False), GAME_GLYPH, palette.accent, 14)
        if roomy and summary.facts and (size := summary.facts.size):
            painter.setFont(_smaller(self._view.font().toString(), 3))
            metrics = painter.fontMetrics()
            text = metres(*size) if picture.width() >= 1.5 * _SMALL else metres(max(size))
            pill = QRect(
                0, 0, min(metrics.horizontalAdvance(text) + 9, picture.width() - 6), metrics.height()
            )
            pill.moveBottomLeft(picture.bottomLeft() + QPoint(3, -3))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(palette.panel, 0.8))
            painter.drawRoundedRect(pill, 4, 4)
            tile_painter.text(painter, pill, text, palette.dim, _CENTRED)


@lru_cache(8)
def _smaller(font: str, pixels: int) -> QFont:
    smaller = QFont()
    smaller.fromString(font)
    smaller.setPixelSize(max(QFontInfo(smaller).pixelSize() - pixels, 10))
    return smaller


def _corner(picture: QRect, left: bool, top: bool) -> QRect:
    inset = 3 if picture.width() >= _TINY else -2
    far = picture.width() - _DISC - inset
    return QRect(picture.x() + (inset if left else far), picture.y() + (inset if top else far), _DISC, _DISC)


@lru_cache(2048)
def _wrap(name: str, font: str, smaller: int, width: int) -> tuple[str, str]:
    """Two lines. It breaks between the words of `BigOak` or `big_oak.glb`, unless that would cut text off."""
    metrics = QFontMetrics(_smaller(font, smaller))
    if metrics.horizontalAdvance(name) <= width:
        return name, ""
    ends = range(1, min(len(name), _LONGEST_LINE))
    most = max(1, bisect_right(ends, width, key=lambda end: metrics.horizontalAdvance(name[:end])))
    word = max((found.start() for found in _WORD_START.finditer(name[: most + 1])), default=0)
    at = word if word and (word > most - 3 or metrics.horizontalAdvance(name[word:]) <= width) else most
    return name[:at].rstrip(), name[at:]
