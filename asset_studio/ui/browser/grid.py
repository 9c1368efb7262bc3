"""The grid of tiles, under the headings of their groups."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QHoverEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyleOptionViewItem, QToolTip

from asset_studio.core.text import plural, printable
from asset_studio.ui.browser.columns import NAME
from asset_studio.ui.browser.delegates import row_height
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.outline import Entry, Folder, flat
from asset_studio.ui.browser.tiles import TileDelegate
from asset_studio.ui.browser.views import AssetView, is_dragging
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import TilePainter, tint
from asset_studio.ui.widgets.viewers.navigation import wheel_notches

_GAP = 2
_MARGIN = 5
_Move = QAbstractItemView.CursorAction
_Select = QItemSelectionModel.SelectionFlag
_State = QStyle.StateFlag


class AssetGrid(AssetView, QAbstractItemView):
    """Shows assets as thumbnails.

    A tile's place is worked out from its row, so only what is on screen costs time. Qt's list view
    lays out every item, and has no headings.
    """

    zoomed = Signal(int)
    """Ctrl and the wheel, in notches."""
    starred = Signal(object)
    """The entry whose star was clicked."""

    delegate: TileDelegate
    arrows = (_Move.MoveRight, _Move.MoveLeft, _Move.MoveDown, _Move.MoveUp)

    def __init__(self, entries: Entries, tile_painter: TilePainter) -> None:
        QAbstractItemView.__init__(self)
        self._notches = 0.0
        self.groups: Sequence[Folder] = [Folder()]
        """One without a title has no heading."""
        self._tile_size = self._columns = self._cell_width = self._cell_height = 1
        self._starts = [0, 0]
        """Each group's first row, and then the count of rows."""
        self._tops = [0, 0]
        self._heading_height = 0
        self._hovered: QPoint | None = None
        self._band: QRect | None = None
        """The box that is being dragged, in the coordinates of the contents."""
        self._pressed_group: tuple[Folder, QPoint] | None = None
        self._star_held = False
        self._set_up("Asset grid", entries, tile_painter, TileDelegate, [NAME])
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_entries(self, entries: Sequence[Entry], groups: Sequence[Folder], searching: bool) -> None:
        self.groups = groups or [flat(entries)]
        self._starts = [0, *accumulate(len(group.assets) for group in self.groups)]
        root = flat(list(chain.from_iterable(group.assets for group in groups))) if groups else self.groups[0]
        root.count = len(entries)  # one with two tags has two tiles
        self._lay_out()
        self.rows.show(root)

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self.doItemsLayout()
        if self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def folder_at(self, point: QPoint) -> Folder | None:
        at = self._group_at(point.y() + self.verticalOffset())
        return self.groups[at] if self._heading_rect(at).contains(point) else None

    def on_screen(self) -> Iterator[QModelIndex]:
        return (self.rows.index(row, 0) for row in self._rows_in(self.viewport().rect()))

    def visualRect(self, index: Index) -> QRect:
        return self._tile_rect(index.row()) if index.isValid() else QRect()

    def indexAt(self, point: QPoint) -> QModelIndex:
        """A tile's sides count as the gap between tiles, from which a box can be dragged."""
        for row in self._rows_in(QRect(point, point)):
            if self._tile_rect(row).adjusted(TileDelegate.MARGIN, 0, -TileDelegate.MARGIN, 0).contains(point):
                return self.rows.index(row, 0)
        return QModelIndex()

    def scrollTo(self, index: Index, hint: QAbstractItemView.ScrollHint | None = None) -> None:
        if not index.isValid():
            return
        tile, bar, height = self.visualRect(index), self.verticalScrollBar(), self.viewport().height()
        if index.row() - self._starts[self._group_of(index.row())] < self._columns:
            tile.adjust(0, -self._heading_height, 0, 0)
        if hint == QAbstractItemView.ScrollHint.PositionAtCenter:
            bar.setValue(bar.value() + tile.center().y() - height // 2)
        else:
            bar.setValue(bar.value() + min(tile.top(), max(tile.bottom() + 1 - height, 0)))

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        row, last = self.currentIndex().row(), self._starts[-1] - 1
        page = max(1, self.viewport().height() // self._cell_height)
        lines = {_Move.MoveUp: -1, _Move.MoveDown: 1, _Move.MovePageUp: -page, _Move.MovePageDown: page}
        if action is _Move.MoveEnd:
            row = last
        elif row < 0 or action is _Move.MoveHome:
            row = 0
        elif action in lines:
            for _ in range(abs(lines[action])):
                row = self._row_below(row) if lines[action] > 0 else self._row_above(row)
        else:
            row += 1 if action in (_Move.MoveRight, _Move.MoveNext) else -1
        return self.rows.index(max(0, min(row, last)), 0)

    def setSelection(self, rect: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """A box takes what it touches. Shift takes all between its two ends, as they are read."""
        selection, index = QItemSelection(), self.rows.index
        if self._band is not None:
            for first, last in self._runs_in(self._band.normalized().translated(0, -self.verticalOffset())):
                selection.select(index(first, 0), index(last, 0))
        else:
            ends = sorted(self.indexAt(each).row() for each in (rect.topLeft(), rect.bottomRight()))
            if ends[1] >= 0:
                selection.select(index(ends[0] if ends[0] >= 0 else ends[1], 0), index(ends[1], 0))
        self.selectionModel().select(selection, command)

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def isIndexHidden(self, index: Index) -> bool:
        return False

    def horizontalOffset(self) -> int:
        return 0

    def verticalOffset(self) -> int:
        return self.verticalScrollBar().value()

    def updateGeometries(self) -> None:
        bar, before = self.verticalScrollBar(), (self._cell_width, self._columns)
        first = next(self._rows_in(self.viewport().rect()), 0) if bar.value() else 0
        self._lay_out()
        bar.setRange(0, max(0, self._tops[-1] - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(row_height(self))
        if first and before != (self._cell_width, self._columns):
            bar.setValue(bar.value() + self._tile_rect(first).top())
        super().updateGeometries()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._band is not None:
            self.viewport().update()
            return
        self.viewport().scroll(0, dy)
        for point in (self._hovered, self._hovered + QPoint(0, dy)) if self._hovered else ():
            self.viewport().update(self.visualRect(self.indexAt(point)))

    def paintEvent(self, event: QPaintEvent) -> None:
        option, area = QStyleOptionViewItem(), event.rect()
        self.initViewItemOption(option)
        option.state &= ~(_State.State_HasFocus | _State.State_MouseOver)
        state, current = option.state, self.currentIndex().row() if self.hasFocus() else -1
        hovered = self.indexAt(self._hovered).row() if self._hovered else -1
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            for at in self._groups_in(area) if self._heading_height else ():
                self.delegate.paint_heading(painter, self._heading_rect(at), self.groups[at])
            for row in self._rows_in(area):
                index = self.rows.index(row, 0)
                option.rect, option.state = self._tile_rect(row), state
                if self.selectionModel().isSelected(index):
                    option.state |= _State.State_Selected
                if row == hovered:
                    option.state |= _State.State_MouseOver
                if row == current:
                    option.state |= _State.State_HasFocus
                self.delegate.paint(painter, option, index)
            if self._band is not None and self.state() == QAbstractItemView.State.DragSelectingState:
                painter.setPen(QColor(colors().accent))
                painter.setBrush(tint(colors().accent, 0.2))
                painter.drawRect(self._band.normalized().translated(0, -self.verticalOffset()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHoverEvent):
            before = self.indexAt(self._hovered) if self._hovered else QModelIndex()
            self._hovered = None if event.type() == QEvent.Type.HoverLeave else event.position().toPoint()
            if before != (now := self.indexAt(self._hovered) if self._hovered else QModelIndex()):
                for index in (before, now):
                    self.viewport().update(self.visualRect(index))
        elif isinstance(event, QHelpEvent) and (group := self.folder_at(event.pos())):
            text = f"{printable(group.title)}\n{plural(group.count, 'asset')}. Click to select them, or drag."
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        if left and self._press_star(point):
            return
        if group := self.folder_at(point):
            self._pressed_group = (group, point) if left else None
            return
        if left and not self.indexAt(point).isValid():
            corner = point + QPoint(0, self.verticalOffset())
            self._band = QRect(corner, corner)
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._press_star(event.position().toPoint()):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_group and is_dragging(self._pressed_group[1], event):
            (group, _), self._pressed_group = self._pressed_group, None
            self.drag(group.assets)
        elif self._band is not None:
            self._band.setBottomRight(point + QPoint(0, self.verticalOffset()))
            super().mouseMoveEvent(event)
            self.setState(QAbstractItemView.State.DragSelectingState)
            self.setSelection(self._band, self.selectionCommand(self.indexAt(point), event))
            self.viewport().update()
        elif not (self._pressed_group or self._star_held):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_group:
            adding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            self.select_entries(self._pressed_group[0].assets, keep=bool(adding))
        elif not self._star_held:
            super().mouseReleaseEvent(event)
        self._band, self._pressed_group, self._star_held = None, None, False
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._notches += wheel_notches(event)  # a trackpad sends fractions
            if steps := int(self._notches):
                self._notches -= steps
                self.zoomed.emit(steps)
        else:
            super().wheelEvent(event)

    def _press_star(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        self._star_held = index.isValid() and self.delegate.has_star_at(index, point)
        if self._star_held:
            self.starred.emit(self.rows.entry(index))
        return self._star_held

    def _lay_out(self) -> None:
        """Stretches the tiles to fill the row. The scroll bar's room is always kept."""
        bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent, None, self.verticalScrollBar())
        room = self.maximumViewportSize().width() - bar - _MARGIN
        self._columns = columns = max(1, round(room / (self._tile_size + _GAP)))
        self._cell_width = max(32, min(room // columns, self._tile_size * 3 // 2))
        self._cell_height = line = self.delegate.height_for(self._cell_width - _GAP) + _GAP
        self._heading_height = heading = row_height(self) if self.groups[0].title else 0
        heights = (heading + -(-len(group.assets) // columns) * line for group in self.groups)
        self._tops = [0, *accumulate(heights)]

    def _group_at(self, y: int) -> int:
        return max(0, bisect_right(self._tops, y, hi=len(self.groups)) - 1)

    def _group_of(self, row: int) -> int:
        return bisect_right(self._starts, row, hi=len(self.groups)) - 1

    def _groups_in(self, rect: QRect) -> range:
        offset = self.verticalOffset()
        return range(self._group_at(rect.top() + offset), self._group_at(rect.bottom() + offset) + 1)

    def _heading_rect(self, at: int) -> QRect:
        return QRect(0, self._tops[at] - self.verticalOffset(), self.viewport().width(), self._heading_height)

    def _tile_rect(self, row: int) -> QRect:
        at = self._group_of(row)
        line, column = divmod(row - self._starts[at], self._columns)
        top = self._tops[at] + self._heading_height + line * self._cell_height - self.verticalOffset()
        return QRect(
            _MARGIN + column * self._cell_width, top, self._cell_width - _GAP, self._cell_height - _GAP
        )

    def _runs_in(self, rect: QRect) -> Iterator[tuple[int, int]]:
        """The first and last row that it touches in each line of tiles."""
        left = max(0, (rect.left() - _MARGIN) // self._cell_width)
        right = min(self._columns - 1, (rect.right() - _MARGIN) // self._cell_width)
        for at in self._groups_in(rect):
            top = self._tops[at] + self._heading_height - self.verticalOffset()
            first, last = ((y - top) // self._cell_height for y in (rect.top(), rect.bottom()))
            lines = range(self._starts[at], self._starts[at + 1], self._columns)
            for start in lines[max(first, 0) : max(last + 1, 0)]:
                if start + left <= (end := min(start + right, self._starts[at + 1] - 1)):
                    yield start + left, end

    def _rows_in(self, rect: QRect) -> Iterator[int]:
        return (row for first, last in self._runs_in(rect) for row in range(first, last + 1))

    def _row_below(self, row: int) -> int:
        at = self._group_of(row)
        column, end = (row - self._starts[at]) % self._columns, self._starts[at + 1]
        if row - column + self._columns < end:
            return min(row + self._columns, end - 1)
        return min(end + column, self._starts[at + 2] - 1) if at + 1 < len(self.groups) else row

    def _row_above(self, row: int) -> int:
        at = self._group_of(row)
        start = self._starts[at]
        if row - self._columns >= start:
            return row - self._columns
        if not at:
            return row
        last_line = start - 1 - (start - 1 - self._starts[at - 1]) % self._columns
        return min(last_line + row - start, start - 1)
