"""The tree and the table, and what they share with the grid."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QDrag, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QFrame,
    QHeaderView,
    QTableView,
    QTreeView,
    QWidget,
)

from asset_studio.core.text import plural
from asset_studio.ui.browser.columns import COLUMNS, NAME, AssetColumn, sort_entries
from asset_studio.ui.browser.delegates import AssetDelegate, TableDelegate, TreeDelegate, row_height
from asset_studio.ui.browser.entries import Entries, split
from asset_studio.ui.browser.groups import Grouping, grouped
from asset_studio.ui.browser.model import AssetModel
from asset_studio.ui.browser.outline import Entry, Folder, by_folder, by_kind, flat, name_of
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import TilePainter

_MOST_ROWS_OPEN = 5000
"""A tree lays out every row of its open folders, so with more than this it opens only the first few."""
_Select = QItemSelectionModel.SelectionFlag
_Move = QAbstractItemView.CursorAction
_Mixin = QAbstractItemView if TYPE_CHECKING else object


def is_dragging(pressed_at: QPoint, event: QMouseEvent) -> bool:
    """Whether the mouse has gone far enough to start a drag."""
    return (event.position().toPoint() - pressed_at).manhattanLength() >= QApplication.startDragDistance()


def make_drag(
    view: QWidget, entries: Entries, tile_painter: TilePainter, dragged: Sequence[Entry]
) -> QDrag | None:
    if (mime := entries.mime(dragged)) is None:
        return None
    first = entries.summary(dragged[0])
    label = first.caption if len(dragged) == 1 else plural(len(dragged), "asset")
    drag = QDrag(view)
    drag.setMimeData(mime)
    drag.setPixmap(tile_painter.drag_card(view, label, entries.pixmap(dragged[0], 32), first.kind))
    drag.setHotSpot(QPoint(-10, -6))
    return drag


class AssetView(_Mixin):  # type: ignore[misc, valid-type]
    """What the three views share."""

    rows: AssetModel
    delegate: AssetDelegate
    on_typed: Callable[[str], object]
    on_dragged: Callable[[bool], object]
    """Once a drag has ended, with whether it was only a click that slipped."""
    arrows: Sequence[QAbstractItemView.CursorAction] = (_Move.MoveDown, _Move.MoveUp)
    """Those that go to another entry, the likeliest first."""

    def _set_up(
        self,
        name: str,
        entries: Entries,
        tile_painter: TilePainter,
        delegate: type[AssetDelegate],
        columns: Sequence[AssetColumn],
    ) -> None:
        self._entries = entries
        self._tile_painter = tile_painter
        self.rows = AssetModel(entries, columns, self)
        self.delegate = delegate(self, self.rows, tile_painter, entries)
        self.setModel(self.rows)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setTabKeyNavigation(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_entries(self, entries: Sequence[Entry], groups: Sequence[Folder], searching: bool) -> None:
        self.rows.show(flat(entries))

    def folder_at(self, point: QPoint) -> Folder | None:
        return entry if isinstance(entry := self.rows.entry(self.indexAt(point)), Folder) else None

    def on_screen(self) -> Iterator[QModelIndex]:
        step = row_height(self)
        found = (self.indexAt(QPoint(8, y)) for y in range(0, self.viewport().height() + step, step))
        return (index.siblingAtColumn(0) for index in found if index.isValid())

    @contextmanager
    def keeping_place(self, kept: bool) -> Iterator[None]:
        """The first entry in sight stays where it is, whatever comes or goes above it."""
        bar = self.verticalScrollBar()
        scrolled = bar.value() if kept else 0
        anchor = next(((name_of(entry), self.visualRect(at).top()) for at, entry in self._in_sight()), None)
        yield
        self.doItemsLayout()
        bar.setValue(scrolled)
        if scrolled and anchor and (rect := self.visualRect(self.rows.index_of(anchor[0]))).isValid():
            bar.setValue(bar.value() + rect.top() - anchor[1])

    def reveal(self, index: QModelIndex) -> None:
        """A row from off the screen comes to the middle, where its neighbours show too."""
        row, hint = self.visualRect(index), QAbstractItemView.ScrollHint
        in_sight = row.isValid() and 0 <= row.center().y() < self.viewport().height()
        across = self.horizontalScrollBar().value()
        self.scrollTo(index, hint.EnsureVisible if in_sight else hint.PositionAtCenter)
        self.horizontalScrollBar().setValue(across)

    def repaint_rows(self, names: Collection[str]) -> None:
        """Those on screen. Most updates are of other rows, and painting is the dearer part."""
        for index, entry in self._in_sight() if self.isVisible() else ():
            if name_of(entry) in names:
                rect = self.visualRect(index)
                if len(self.rows.columns) > 1:
                    rect.setLeft(0)
                    rect.setRight(self.viewport().width())
                self.viewport().update(rect)

    def selected_entries(self) -> list[Entry]:
        return self.rows.entries_in(self.selectionModel().selection())

    def selected_names(self) -> list[str]:
        """The names of assets and the keys of items."""
        return list(dict.fromkeys(map(name_of, self.selected_entries())))

    def neighbours(self) -> list[str]:
        """The names or keys that one press of an arrow key reaches."""
        moves = (self.moveCursor(each, Qt.KeyboardModifier.NoModifier) for each in self.arrows)
        reached = (self.rows.entry(index) for index in moves if index != self.currentIndex())
        return list(dict.fromkeys(name_of(each) for each in reached if each and not isinstance(each, Folder)))

    def select_entries(self, entries: Sequence[Entry], keep: bool = False) -> None:
        selection = self.rows.selection_of(list(map(name_of, entries)))
        self.selectionModel().select(selection, _Select.Select if keep else _Select.ClearAndSelect)

    def make_drag(self, dragged: Sequence[Entry] | None = None) -> QDrag | None:
        """Of the selection, unless others are given."""
        once = {name_of(each): each for each in dragged or self.selected_entries()}
        return make_drag(self, self._entries, self._tile_painter, list(once.values()))

    def drag(self, dragged: Sequence[Entry] | None = None) -> None:
        if drag := self.make_drag(dragged):
            drag.exec(Qt.DropAction.CopyAction)
            self.on_dragged(self.rect().contains(self.mapFromGlobal(QCursor.pos())))

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.drag()

    def _in_sight(self) -> Iterator[tuple[QModelIndex, Entry]]:
        for index in self.on_screen():
            if (entry := self.rows.entry(index)) is not None and not isinstance(entry, Folder):
                yield index, entry

    def keyboardSearch(self, text: str) -> None:
        self.on_typed(text)


class AssetTree(AssetView, QTreeView):
    """Shows assets by kind or by folder, and the library's by kit."""

    def __init__(self, entries: Entries, tile_painter: TilePainter) -> None:
        QTreeView.__init__(self)
        self._set_up("Asset tree", entries, tile_painter, TreeDelegate, [NAME])
        self._opened: dict[str, bool] = {}
        """What the user chose, by folder key. A search opens every folder, and is not remembered."""
        self._remembering = False
        self._pressed_folder: tuple[Folder, QPoint] | None = None
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.expanded.connect(lambda index: self._remember(index, True))
        self.collapsed.connect(lambda index: self._remember(index, False))

    def show_entries(self, entries: Sequence[Entry], groups: Sequence[Folder], searching: bool) -> None:
        root = (
            Folder(folders=list(groups), count=len(entries)) if groups else self._outline(entries, searching)
        )
        self._remembering = False
        self.rows.show(root)
        self.scheduleDelayedItemsLayout()  # so that opening a folder lays nothing out yet
        rows = 0
        for folder in root.walk():
            fits = rows < _MOST_ROWS_OPEN or folder.on_disk
            if folder is not root and (
                fits if searching else self._opened.get(folder.key, folder.starts_open and fits)
            ):
                self.expand(self.rows.folder_index(folder))
                rows += len(folder.assets)
        self._remembering = not searching

    def _outline(self, entries: Sequence[Entry], searching: bool) -> Folder:
        project = self._entries.project
        assets, keys = split(entries)
        game = (
            by_kind(assets, bool(project.catalogue.assets))
            if project.target.naming.folders
            else by_folder(assets)
        )
        if not keys:
            return game
        groups = grouped(self._entries, keys, Grouping.KIT, searching)
        if len(groups) == 1 and not assets:
            groups = grouped(self._entries, keys, Grouping.FOLDER, searching)
        game.key, game.title = "game", project.location.title
        return Folder(folders=[game, *groups] if game.count else groups, count=game.count + len(keys))

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Select:
        # Passing over a heading should not empty the preview.
        if isinstance(self.rows.entry(index), Folder):
            return _Select.NoUpdate
        return super().selectionCommand(index, event)

    def selectAll(self) -> None:
        """What can be seen: not the contents of a shut folder."""
        entries, pending = [], [self.rows.root]
        while pending:
            folder = pending.pop()
            entries += folder.assets
            pending += [
                each for each in folder.folders[::-1] if self.isExpanded(self.rows.folder_index(each))
            ]
        self.select_entries(entries)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (folder := self.folder_at(point)):
            self._pressed_folder = folder, point
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._pressed_folder:
            super().mouseMoveEvent(event)
        elif is_dragging(self._pressed_folder[1], event):
            (folder, _), self._pressed_folder = self._pressed_folder, None
            self.drag(folder.entries())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A folder opens on release, since a press may begin to drag it."""
        pressed, self._pressed_folder = self._pressed_folder, None
        if not pressed:
            super().mouseReleaseEvent(event)
        elif self.folder_at(pressed[1]):
            index = self.indexAt(pressed[1])
            self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
            self.setExpanded(index, not self.isExpanded(index))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.folder_at(event.position().toPoint()):
            super().mouseDoubleClickEvent(event)

    def _remember(self, index: QModelIndex, opened: bool) -> None:
        if self._remembering and isinstance(folder := self.rows.entry(index), Folder):
            self._opened[folder.key] = opened


class AssetTable(AssetView, QTableView):
    """Shows assets with their figures, to sort by."""

    resorted = Signal()

    _LEAST_NAME = 170

    def __init__(self, entries: Entries, tile_painter: TilePainter) -> None:
        QTableView.__init__(self)
        self._set_up("Asset table", entries, tile_painter, TableDelegate, COLUMNS)
        self.setShowGrid(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height(self))
        header = self.horizontalHeader()
        header.setAccessibleName("Columns")
        header.setHighlightSections(False)
        header.setSectionsClickable(True)
        header.setSectionsMovable(True)
        # A table selects the column whose heading is pressed, unless it does its own sorting.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self.sort_by)

    def sort_by(self, section: int) -> None:
        """Figures start with the largest. Again reverses, and a third time gives the engine's order back."""
        column = COLUMNS[section]
        first = (column, bool(column.figure))
        steps = [first, (column, not first[1]), None]
        before = self.rows.sorting
        self.rows.sorting = steps[steps.index(before) + 1] if before in steps[:2] else first
        self.resorted.emit()

    def arrange(self, listed: Sequence[Entry]) -> Sequence[Entry]:
        sorting = self.rows.sorting
        return sort_entries(listed, *sorting, self._entries) if sorting else listed

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def _fit_columns(self) -> None:
        """The name takes what is left by as many whole columns as fit."""
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        left = self.viewport().width()
        full = False
        for section in (header.logicalIndex(place) for place in range(len(COLUMNS))):
            if (column := COLUMNS[section]) is not NAME:
                width = max(map(metrics.horizontalAdvance, (column.sample, f"↓{column.title}"))) + 18
                header.resizeSection(section, width)
                full = full or left - width < self._LEAST_NAME
                left -= 0 if full else width
        header.resizeSection(0, max(left, self._LEAST_NAME))
