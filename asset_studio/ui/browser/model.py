"""The item model of all three views."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QMimeData, QModelIndex, QObject, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from asset_studio.core.text import plural, printable
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.captions import description, verdict_words
from asset_studio.ui.browser.columns import NAME, STATUS, AssetColumn
from asset_studio.ui.browser.outline import Folder
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import Index

Role = Qt.ItemDataRole

_FIGURES = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WORDS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class AssetModel(QStandardItemModel):
    """Gives the three views their rows.

    Qt holds only empty rows in the outline's shape; what they show is read from the catalogue.

    A view asks every row for its index and flags when it lays itself out. Answered in Python, that stalls
    the window at 10,000 rows, while here only the rows on screen ever reach `data`.
    """

    def __init__(
        self, project: Project, columns: Sequence[AssetColumn], parent: QObject | None = None
    ) -> None:
        super().__init__(0, len(columns), parent)
        self.columns = columns
        self.root = Folder()
        self.sorting: tuple[AssetColumn, bool] | None = None
        """The column, and whether it is descending. None is the engine's order."""
        self._project = project
        self._parents: dict[int, Folder] = {}
        """By the internal id that all of a folder's rows share."""
        self._indexes: dict[Folder, QModelIndex] = {}
        self._places: dict[str, tuple[Folder, int]] | None = None

    def show(self, root: Folder) -> None:
        self.beginResetModel()
        self.blockSignals(True)
        self.setRowCount(0)
        self.root, self._parents, self._indexes, self._places = root, {}, {}, None
        self._build(root, self.invisibleRootItem())
        self.blockSignals(False)
        self.endResetModel()

    def entry(self, index: Index) -> Asset | Folder | None:
        parent = self._parents.get(index.internalId())
        return None if parent is None else _entry(parent, index.row())

    def folder_above(self, index: Index) -> Folder:
        return self._parents[index.internalId()]

    def folder_index(self, folder: Folder) -> QModelIndex:
        return self._indexes[folder]

    def index_of(self, name: str) -> QModelIndex:
        """Invalid if no row shows it."""
        if (place := self._place_of(name)) is None:
            return QModelIndex()
        return self.index(place[1], 0, self._indexes[place[0]])

    def names_in(self, selection: QItemSelection) -> list[str]:
        """By ranges, since `indexes` would make an object of every selected cell."""
        names: dict[str, None] = {}
        for each in (selection.at(at) for at in range(selection.count())):
            if folder := self._parents.get(each.topLeft().internalId()):
                skipped = len(folder.folders)
                assets = folder.assets[max(each.top() - skipped, 0) : max(each.bottom() + 1 - skipped, 0)]
                names.update(dict.fromkeys(asset.name for asset in assets))
        return list(names)

    def selection_of(self, names: Iterable[str]) -> QItemSelection:
        rows: dict[Folder, set[int]] = {}
        for name in names:
            if place := self._place_of(name):
                rows.setdefault(place[0], set()).add(place[1])
        selection = QItemSelection()
        for folder, chosen in rows.items():
            starts = sorted(row for row in chosen if row - 1 not in chosen)
            ends = sorted(row for row in chosen if row + 1 not in chosen)
            parent = self._indexes[folder]
            for start, end in zip(starts, ends, strict=True):
                selection.select(self.index(start, 0, parent), self.index(end, len(self.columns) - 1, parent))
        return selection

    def packable(self, names: Iterable[str]) -> list[str]:
        """A pack cannot name a file that the engine ignores."""
        catalogue = self._project.catalogue
        return [name for name in names if not ((asset := catalogue.get(name)) and asset.ignored)]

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
            Role.TextAlignmentRole: _FIGURES if column.figure else _WORDS,
        }
        return answers.get(role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        return False

    def mimeTypes(self) -> list[str]:
        return names_to_mime([]).formats()

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        names = dict.fromkeys(entry.name for each in indexes if isinstance(entry := self.entry(each), Asset))
        return names_to_mime(self.packable(names))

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

    def _place_of(self, name: str) -> tuple[Folder, int] | None:
        if self._places is None:
            self._places = {
                asset.name: (folder, row)
                for folder in self.root.walk()
                for row, asset in enumerate(folder.assets, len(folder.folders))
            }
        return self._places.get(name)

    def _text(self, entry: Asset | Folder, column: AssetColumn) -> str:
        if isinstance(entry, Folder):
            return printable(entry.title)
        if column is NAME:
            return printable(entry.name)
        if column is STATUS:
            return verdict_words(self._project, entry)
        return column.text(self._project.catalogue, entry)

    def _spoken(self, entry: Asset | Folder, column: AssetColumn) -> str:
        text = self._text(entry, column)
        if isinstance(entry, Folder):
            return f"{text}, {plural(entry.count, 'item')}"
        return f"{text}, {entry.kind}, {verdict_words(self._project, entry)}" if column is NAME else text

    def _description(self, entry: Asset | Folder, _: AssetColumn) -> str | None:
        return description(self._project, entry) if isinstance(entry, Asset) else None

    def _tooltip(self, entry: Asset | Folder, column: AssetColumn) -> str | None:
        text = self._description(entry, column)
        return text and tooltip(text)


def _entry(folder: Folder, row: int) -> Asset | Folder:
    return folder.folders[row] if row < len(folder.folders) else folder.assets[row - len(folder.folders)]


_ANSWERS = {
    int(Role.DisplayRole): AssetModel._text,
    int(Role.AccessibleTextRole): AssetModel._spoken,
    int(Role.AccessibleDescriptionRole): AssetModel._description,
    int(Role.ToolTipRole): AssetModel._tooltip,
}
