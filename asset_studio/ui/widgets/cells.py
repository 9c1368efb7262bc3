"""A table model made of `Cell` values. Only the cells on screen are worked out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon

from asset_studio.core.text import printable
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.basic import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_Role = Qt.ItemDataRole


class Column(NamedTuple):
    """A column's title, width and alignment."""

    title: str
    width: int = 0
    """0 shares what the others leave."""
    numeric: bool = False
    share: float = 0.0
    """The part of a wide table that it grows to."""
    icon_size: int = 16
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    fits: bool = False
    """It is as wide as its cells need, up to a third of the table, and gone while all are empty."""


URL_COLUMN = Column("URL", elide=Qt.TextElideMode.ElideLeft)


class Cell(NamedTuple):
    """What one cell shows."""

    text: str = ""
    color: str | None = None
    icon: QIcon | None = None
    tip: str | None = None
    """Also what a screen reader says. It defaults to the text, which may not all fit."""
    marked: bool = False
    checked: bool | None = None
    editable_text: str | None = None
    indent: int = 0


class CellModel(QAbstractTableModel):
    """The base of the table models.

    A subclass gives `cell`, from values that stay as they are until it next calls `show_rows`.
    """

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self._count = 0
        self._backed = 0
        """The rows that have data behind them: fewer than `_count` while Qt is told of a removal."""
        self._cells: dict[tuple[int, int], Cell] = {}
        self.widths: dict[tuple[int, str], int] = {}
        """By column and font: what a table has measured of the present cells."""
        theme().changed.connect(self.repaint)

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def cell_at(self, index: Index) -> Cell:
        place = index.row(), index.column()
        if place not in self._cells:
            self._cells[place] = self.cell(*place) if 0 <= place[0] < self._backed else Cell()
        return self._cells[place]

    def show_rows(self, count: int) -> None:
        """Rows come and go at the end, so that the selection and the scroll position stay."""
        self._forget()
        self._backed = count
        if count > self._count:
            self.beginInsertRows(ROOT, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(ROOT, count, self._count - 1)
            self._count = count
            self.endRemoveRows()
        self.repaint()

    def show_columns(self, columns: Sequence[Column], count: int) -> None:
        if columns == self.columns:
            self.show_rows(count)
            return
        self._backed = 0
        self.beginResetModel()
        self.columns, self._count, self._backed = columns, count, count
        self._forget()
        self.endResetModel()

    def repaint(self) -> None:
        self._forget()
        if self._count:
            self.dataChanged.emit(self.index(0, 0), self.index(self._count - 1, len(self.columns) - 1))

    def _forget(self) -> None:
        self._cells.clear()
        self.widths.clear()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        """For editors, tooltips and screen readers. `CellDelegate` paints from the cell itself."""
        cell = self.cell_at(index)
        match role:
            case _Role.DisplayRole:
                return printable(cell.text)
            case _Role.EditRole:
                return cell.editable_text
            case _Role.AccessibleTextRole:
                return cell.tip or cell.text
            case _Role.ToolTipRole:
                return tooltip(cell.tip or cell.text)
            case _Role.CheckStateRole if cell.checked is not None:
                return Qt.CheckState.Checked if cell.checked else Qt.CheckState.Unchecked
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole and orientation is Qt.Orientation.Vertical:
            return section + 1
        if role in (_Role.DisplayRole, _Role.ToolTipRole, _Role.TextAlignmentRole) and section < len(
            self.columns
        ):
            title, numeric = self.columns[section].title, self.columns[section].numeric
            if role == _Role.TextAlignmentRole:
                return RIGHT if numeric else LEFT
            return printable(title) if role == _Role.DisplayRole else tooltip(title)
        return None
