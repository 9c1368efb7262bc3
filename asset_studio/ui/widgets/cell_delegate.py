"""Paints a `Cell`. A style sheet would drop its colour on a selected row, and its background always."""

from functools import cache

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from asset_studio.core.text import printable
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.cells import LEFT, RIGHT, CellModel, Index
from asset_studio.ui.widgets.tile_painter import tint

_MARGIN = 8
_GAP = 6
_CHECK_SIZE = 14
# Every cell needs these, and the binding is slow to look them up.
_SELECTED = QStyle.StateFlag.State_Selected
_color = cache(QColor)


class CellDelegate(QStyledItemDelegate):
    """Paints a `Cell`, and takes a click on its tick."""

    def __init__(self, view: QTableView, model: CellModel) -> None:
        super().__init__(view)
        self._view = view
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, column, palette = self._model.cell_at(index), self._model.columns[index.column()], colors()
        rect = option.rect
        if _SELECTED in option.state:
            painter.fillRect(rect, _color(palette.selected))
        elif cell.marked:
            painter.fillRect(rect, tint(palette.good, 0.15))
        inner = rect.adjusted((_GAP if index.column() else _MARGIN) + cell.indent, 0, -_GAP, 0)
        if cell.checked is not None:
            self._paint_check(painter, _take_square(inner, _CHECK_SIZE), cell.checked)
        if cell.icon:
            cell.icon.paint(painter, _take_square(inner, column.icon_size))
        if cell.text:
            painter.setPen(_color(cell.color or palette.text))
            wraps = self._view.wordWrap()
            # Wrapped text has two lines, less what breaking at a space may waste.
            room = 2 * inner.width() - 60 if wraps else inner.width()
            text = option.fontMetrics.elidedText(printable(cell.text), column.elide, room)
            alignment = RIGHT if column.numeric else LEFT
            painter.drawText(inner, alignment | Qt.TextFlag.TextWordWrap if wraps else alignment, text)

    def width_of(self, index: Index) -> int:
        """At which the cell is whole. An empty one needs none."""
        cell, column = self._model.cell_at(index), self._model.columns[index.column()]
        marks = (_CHECK_SIZE + _GAP) * (cell.checked is not None) + (column.icon_size + _GAP) * bool(
            cell.icon
        )
        width = marks + self._view.fontMetrics().horizontalAdvance(printable(cell.text))
        return width and width + cell.indent + _MARGIN + _GAP + 1

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        cell = self._model.cell_at(index)
        if (
            cell.checked is None
            or not isinstance(event, QMouseEvent)
            or event.button() != Qt.MouseButton.LeftButton
        ):
            return False
        if cell.text and event.position().x() > option.rect.left() + _MARGIN + _CHECK_SIZE + _GAP:
            return False
        if event.type() is QEvent.Type.MouseButtonRelease:
            state = Qt.CheckState.Unchecked if cell.checked else Qt.CheckState.Checked
            model.setData(index, state, Qt.ItemDataRole.CheckStateRole)
        return event.type() is not QEvent.Type.MouseButtonPress

    def _paint_check(self, painter: QPainter, rect: QRect, checked: bool) -> None:
        option = QStyleOptionViewItem()
        option.rect = rect
        flag = QStyle.StateFlag
        option.state = flag.State_Enabled | (flag.State_On if checked else flag.State_Off)
        element = QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck
        self._view.style().drawPrimitive(element, option, painter, self._view)


def _take_square(rect: QRect, size: int) -> QRect:
    """A square at the left of `rect`, which is left with the rest."""
    square = QRect(rect.left(), rect.top() + (rect.height() - size) // 2, size, size)
    rect.setLeft(rect.left() + size + _GAP)
    return square
