"""The tree, the grid and the table."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QDrag, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QListView, QStyle, QTableView, QTreeView

from asset_studio.formats.table import readable_kind
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.browser.columns import COLUMNS, NAME, AssetColumn, sort_assets
from asset_studio.ui.browser.delegates import (
    AssetDelegate,
    TableDelegate,
    TileDelegate,
    TreeDelegate,
    row_height,
)
from asset_studio.ui.browser.model import AssetModel
from asset_studio.ui.browser.outline import Folder, by_folder, by_kind, flat
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.tile_painter import TilePainter

_MOST_ROWS_SOUGHT = 300
_Select = QItemSelectionModel.SelectionFlag
_Mixin = QAbstractItemView if TYPE_CHECKING else object


class AssetView(_Mixin):  # type: ignore[misc, valid-type]
    """What the three views share."""

    rows: AssetModel
    delegate: AssetDelegate
    on_typed: Callable[[str], object]
    on_dragged: Callable[[bool], object]
    """Once a drag has ended, with whether it was only a click that slipped."""

    def _set_up(
        self,
        name: str,
        project: Project,
        tile_painter: TilePainter,
        delegate: type[AssetDelegate],
        columns: Sequence[AssetColumn],
    ) -> None:
        self._project = project
        self._tile_painter = tile_painter
        self.rows = AssetModel(project, columns, self)
        self.delegate = delegate(self, self.rows, tile_painter, project.catalogue)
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

    def show_assets(self, assets: Sequence[Asset], searching: bool) -> None:
        self.rows.show(flat([asset for asset in assets if asset.path]))

    def reveal(self, index: QModelIndex) -> None:
        """A row from off the screen comes to the middle, where its neighbours show too."""
        row, hint = self.visualRect(index), QAbstractItemView.ScrollHint
        in_sight = row.isValid() and 0 <= row.center().y() < self.viewport().height()
        across = self.horizontalScrollBar().value()
        self.scrollTo(index, hint.EnsureVisible if in_sight else hint.PositionAtCenter)
        self.horizontalScrollBar().setValue(across)

    def repaint_rows(self, names: Collection[str]) -> None:
        """Those on screen. Most updates are of other rows, and painting is the dearer part."""
        if len(names) > _MOST_ROWS_SOUGHT:
            self.viewport().update()
            return
        for name in names:
            if (index := self.rows.index_of(name)).isValid():
                rect = self.visualRect(index)
                if len(self.rows.columns) > 1:
                    rect.setLeft(0)
                    rect.setRight(self.viewport().width())
                self.viewport().update(rect)

    def selected_names(self) -> list[str]:
        return self.rows.names_in(self.selectionModel().selection())

    def make_drag(self) -> QDrag | None:
        selected = self.selected_names()
        names = self.rows.packable(selected)
        ignored = (each for each in map(self._project.catalogue.get, selected) if each and each.ignored)
        models = [each.name for each in ignored if readable_kind(each.path) is Kind.MESH]
        if not (names or models):
            return None
        drag = QDrag(self)
        drag.setMimeData(names_to_mime(names, models))
        drag.setPixmap(self._tile_painter.drag_card(self, names + models))
        drag.setHotSpot(QPoint(-10, -6))
        return drag

    def startDrag(self, actions: Qt.DropAction) -> None:
        if drag := self.make_drag():
            drag.exec(Qt.DropAction.CopyAction)
            self.on_dragged(self.rect().contains(self.mapFromGlobal(QCursor.pos())))

    def keyboardSearch(self, text: str) -> None:
        self.on_typed(text)


class AssetTree(AssetView, QTreeView):
    """Shows assets by kind or by folder."""

    def __init__(self, project: Project, tile_painter: TilePainter) -> None:
        QTreeView.__init__(self)
        self._set_up("Asset tree", project, tile_painter, TreeDelegate, [NAME])
        self._opened: dict[str, bool] = {}
        """What the user chose, by folder key. A search opens every folder, and is not remembered."""
        self._remembering = False
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.expanded.connect(lambda index: self._remember(index, True))
        self.collapsed.connect(lambda index: self._remember(index, False))

    def show_assets(self, assets: Sequence[Asset], searching: bool) -> None:
        project = self._project
        root = (
            by_kind(assets, bool(project.catalogue.assets))
            if project.target.naming.folders
            else by_folder(assets)
        )
        self._remembering = False
        self.rows.show(root)
        self.scheduleDelayedItemsLayout()  # so that opening a folder lays nothing out yet
        for folder in root.walk():
            if folder is not root and (searching or self._opened.get(folder.key, folder.starts_open)):
                self.expand(self.rows.folder_index(folder))
        self._remembering = not searching

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Select:
        # Passing over a heading should not empty the preview.
        if isinstance(self.rows.entry(index), Folder):
            return _Select.NoUpdate
        return super().selectionCommand(index, event)

    def selectAll(self) -> None:
        """What can be seen: not the contents of a shut folder."""
        names, pending = [], [self.rows.root]
        while pending:
            folder = pending.pop()
            names += [asset.name for asset in folder.assets]
            pending += [
                each for each in folder.folders[::-1] if self.isExpanded(self.rows.folder_index(each))
            ]
        self.selectionModel().select(self.rows.selection_of(names), _Select.ClearAndSelect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._toggle_folder(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not isinstance(self.rows.entry(self.indexAt(event.position().toPoint())), Folder):
            super().mouseDoubleClickEvent(event)

    def _toggle_folder(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton or not isinstance(self.rows.entry(index), Folder):
            return False
        self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
        self.setExpanded(index, not self.isExpanded(index))
        return True

    def _remember(self, index: QModelIndex, opened: bool) -> None:
        if self._remembering and isinstance(folder := self.rows.entry(index), Folder):
            self._opened[folder.key] = opened


class AssetGrid(AssetView, QListView):
    """Shows assets as thumbnails."""

    zoomed = Signal(int)
    """Ctrl and the wheel, in notches."""

    _SPACING = 1

    def __init__(self, project: Project, tile_painter: TilePainter) -> None:
        QListView.__init__(self)
        self._set_up("Asset grid", project, tile_painter, TileDelegate, [NAME])
        self._tile_size = 0
        # Not the icon mode, which keeps a position for each item and lays 10,000 out ten times slower.
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSpacing(self._SPACING)
        self.setSelectionRectVisible(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(4, 0, 0, 0)

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self._fit_tiles()
        if self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tiles()
        super().resizeEvent(event)

    def indexAt(self, point: QPoint) -> QModelIndex:
        """A tile's sides count as the gap between tiles, from which a box can be dragged."""
        index = super().indexAt(point)
        inner = self.visualRect(index).adjusted(TileDelegate.MARGIN, 0, -TileDelegate.MARGIN, 0)
        return index if inner.contains(point) else QModelIndex()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(row_height(self))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(round(event.angleDelta().y() / 120))
        else:
            super().wheelEvent(event)

    def _fit_tiles(self) -> None:
        """Stretches the tiles to fill the row. The scroll bar's room is always kept, as Qt keeps it."""
        bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent, None, self.verticalScrollBar())
        room = self.maximumViewportSize().width() - bar - self._SPACING - 1
        gap = 2 * self._SPACING
        columns = max(1, round(room / (self._tile_size + gap)))
        width = max(32, min(room // columns - gap, self._tile_size * 3 // 2))
        if isinstance(self.delegate, TileDelegate) and width != self.delegate.width:
            self.delegate.width = width
            self.scheduleDelayedItemsLayout()


class AssetTable(AssetView, QTableView):
    """Shows assets with their figures, to sort by."""

    resorted = Signal()

    _LEAST_NAME = 170

    def __init__(self, project: Project, tile_painter: TilePainter) -> None:
        QTableView.__init__(self)
        self._set_up("Asset table", project, tile_painter, TableDelegate, COLUMNS)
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

    def arrange(self, assets: Sequence[Asset]) -> Sequence[Asset]:
        sorting = self.rows.sorting
        return sort_assets(assets, *sorting, self._project.catalogue) if sorting else assets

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
