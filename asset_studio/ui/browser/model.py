"""The item model of all three views."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import compress, count
from typing import Any

from PySide6.QtCore import QItemSelection, QModelIndex, QObject, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from asset_studio.core.text import plural, printable
from asset_studio.ui.browser.columns import NAME, STATUS, AssetColumn
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.outline import Entry, Folder
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import LEFT, RIGHT, Index

Role = Qt.ItemDataRole


class AssetModel(QStandardItemModel):
    """Gives the three views their rows.

    Qt holds only empty rows in the outline's shape; what they show is read from the catalogue or the library.

    A view asks every row for its index and flags when it lays itself out. Answered in Python, that stalls
    the window at 10,000 rows, while here only the rows on screen ever reach `data`.
    """

    def __init__(
        self, entries: Entries, columns: Sequence[AssetColumn], parent: QObject | None = None
    ) -> None:
        super().__init__(0, len(columns), parent)
        self.columns = columns
        self.root = Folder()
        self.sorting: tuple[AssetColumn, bool] | None = None
        """The column, and whether it is descending. None is the engine's order."""
        self._entries = entries
        self._parents: dict[int, Folder] = {}
        """By the internal id that all of a folder's rows share."""
        self._indexes: dict[Folder, QModelIndex] = {}

    def show(self, root: Folder) -> None:
        self.beginResetModel()
        self.blockSignals(True)
        self.setRowCount(0)
        self.root, self._parents, self._indexes = root, {}, {}
        self._build(root, self.invisibleRootItem())
        self.blockSignals(False)
        self.endResetModel()

    def entry(self, index: Index) -> Entry | Folder | None:
        parent = self._parents.get(index.internalId())
        return None if parent is None else _entry(parent, index.row())

    def folder_above(self, index: Index) -> Folder:
        return self._parents[index.internalId()]

    def folder_index(self, folder: Folder) -> QModelIndex:
        return self._indexes[folder]

    def index_of(self, name: str) -> QModelIndex:
        """Of an asset's name or an item's key. Invalid if no row shows it."""
        for folder, parent in self._indexes.items():
            with suppress(ValueError):
                return self.index(len(folder.folders) + folder.names().index(name), 0, parent)
        return QModelIndex()

    def entries_in(self, selection: QItemSelection) -> list[Entry]:
        """By ranges, since `indexes` would make an object of every selected cell."""
        found: list[Entry] = []
        for each in (selection.at(at) for at in range(selection.count())):
            if folder := self._parents.get(each.topLeft().internalId()):
                skipped = len(folder.folders)
                found += folder.assets[max(each.top() - skipped, 0) : max(each.bottom() + 1 - skipped, 0)]
        return found

    def selection_of(self, names: Collection[str]) -> QItemSelection:
        selection, wanted = QItemSelection(), set(names)
        for folder, parent in self._indexes.items() if wanted else ():
            chosen = set(
                rows := list(compress(count(len(folder.folders)), map(wanted.__contains__, folder.names())))
            )
            starts = [row for row in rows if row - 1 not in chosen]
            ends = [row for row in rows if row + 1 not in chosen]
            for start, end in zip(starts, ends, strict=True):
                selection.select(self.index(start, 0, parent), self.index(end, len(self.columns) - 1, parent))
        return selection

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = _ANSWERS.get(role)
        entry = self.entry(index) if answer else None
        return answer(self, entry, self.columns[index.column()]) if answer and entry else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        # In the text, since Qt's own arrow is drawn over a heading that is set to the right.
        arrows: dict[object, str] = {(column, True): "↓ ", (column, False): "↑ "}
        answers: dict[int, object] = {
            Role.DisplayRole: arrows.get(self.sorting, "") + column.title,
            Role.ToolTipRole: column.hint,
            Role.TextAlignmentRole: RIGHT if column.figure else LEFT,
        }
        return answers.get(role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        return False

    def _build(self, folder: Folder, item: QStandardItem) -> None:
        self._indexes[folder] = parent = item.index()
        item.setColumnCount(len(self.columns))
        item.setRowCount(len(folder.folders) + len(folder.assets))
        if item.rowCount():
            self._parents[self.index(0, 0, parent).internalId()] = folder
        for row, inner in enumerate(folder.folders):
            child = QStandardItem()
            child.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setChild(row, child)
            self._build(inner, child)

    def _text(self, entry: Entry | Folder, column: AssetColumn) -> str:
        if isinstance(entry, Folder):
            return printable(entry.title)
        if column is NAME:
            return printable(self._entries.name(entry))
        if column is STATUS:
            return self._entries.verdict_words(entry)
        return column.text(self._entries, entry)

    def _spoken(self, entry: Entry | Folder, column: AssetColumn) -> str:
        text = self._text(entry, column)
        if isinstance(entry, Folder):
            return f"{text}, {plural(entry.count, 'item')}"
        if column is not NAME:
            return text
        summary = self._entries.summary(entry)
        marks = ("favourite" if summary.favourite else "", "in this game" if summary.in_game else "")
        return ", ".join(filter(None, (text, summary.kind, self._entries.verdict_words(entry), *marks)))

    def _description(self, entry: Entry | Folder, _: AssetColumn) -> str | None:
        return printable(entry.title) if isinstance(entry, Folder) else self._entries.description(entry)

    def _tooltip(self, entry: Entry | Folder, column: AssetColumn) -> str | None:
        text = self._description(entry, column)
        return text and tooltip(text)


def _entry(folder: Folder, row: int) -> Entry | Folder:
    return folder.folders[row] if row < len(folder.folders) else folder.assets[row - len(folder.folders)]


_ANSWERS = {
    int(Role.DisplayRole): AssetModel._text,
    int(Role.AccessibleTextRole): AssetModel._spoken,
    int(Role.AccessibleDescriptionRole): AssetModel._description,
    int(Role.ToolTipRole): AssetModel._tooltip,
}
