"""A row of controls that goes on in a second row, where its panel is too narrow."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLayoutItem

_OF_USE = 120
"""What a stretchy control, such as a timeline, is given in a wrapped row."""


class WrappingRow(QHBoxLayout):
    """Is a plain row while that fits. Else it breaks at its spacer, or where it must."""

    def minimumSize(self) -> QSize:
        margins = self.contentsMargins()
        widest = max((item.minimumSize().width() for item in self._items()), default=0)
        return QSize(widest + margins.left() + margins.right(), super().minimumSize().height())

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if rows := self._rows(width):
            margins = self.contentsMargins()
            return (
                sum(map(_height, rows)) + self.spacing() * (len(rows) - 1) + margins.top() + margins.bottom()
            )
        return super().heightForWidth(width) if super().hasHeightForWidth() else self.sizeHint().height()

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        inner = rect.marginsRemoved(self.contentsMargins())
        top = inner.top()
        for row in self._rows(rect.width()):
            left, height = inner.left(), _height(row)
            spare, stretchy = inner.width() - self._length(row), sum(map(_stretches, row))
            for item in row:
                width = _width(item) + (spare // stretchy if _stretches(item) else 0)
                item.setGeometry(QRect(left, top, width, height))
                left += width + self.spacing()
            top += height + self.spacing()

    def _items(self) -> list[QLayoutItem]:
        items = map(self.itemAt, range(self.count()))
        return [each for each in items if each and (each.spacerItem() or not each.isEmpty())]

    def _length(self, row: list[QLayoutItem]) -> int:
        return sum(map(_width, row)) + self.spacing() * (len(row) - 1)

    def _rows(self, width: int) -> list[list[QLayoutItem]]:
        """None while the plain row fits."""
        if super().minimumSize().width() <= width:
            return []
        room = width - self.contentsMargins().left() - self.contentsMargins().right()
        items = self._items()
        spacer = next((at for at, each in enumerate(items) if each.spacerItem()), len(items))
        halves = [items[:spacer], items[spacer + 1 :]]
        if all(half and self._length(half) <= room for half in halves):
            return halves
        rows: list[list[QLayoutItem]] = []
        for item in (each for each in items if not each.spacerItem()):
            if rows and self._length([*rows[-1], item]) <= room:
                rows[-1].append(item)
            else:
                rows.append([item])
        return rows


def _stretches(item: QLayoutItem) -> bool:
    return Qt.Orientation.Horizontal in item.expandingDirections()


def _width(item: QLayoutItem) -> int:
    return max(item.minimumSize().width(), _OF_USE) if _stretches(item) else item.sizeHint().width()


def _height(row: list[QLayoutItem]) -> int:
    return max(item.sizeHint().height() for item in row)
