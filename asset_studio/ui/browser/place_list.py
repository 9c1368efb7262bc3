"""The list of places: beside the grid where there is room, and else in a drop-down."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import percent, plural, printable
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.outline import Entry
from asset_studio.ui.browser.place_actions import PlaceActions
from asset_studio.ui.browser.places import Place, PlaceOutline, PlaceRow, Scope
from asset_studio.ui.browser.views import make_drag
from asset_studio.ui.mime import library_keys_from_mime, paths_from_mime
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.basic import tool_button, tooltip
from asset_studio.ui.widgets.cells import RIGHT, Index
from asset_studio.ui.widgets.tile_painter import TilePainter

_INDENT = 8
_ARROW = 18
_FOLLOW_MS = 300
_Role = Qt.ItemDataRole


class PlaceItem(QTreeWidgetItem):
    """Holds one row of the list of places."""

    row: PlaceRow
    unread: int = 0
    """How many of a kit's items are still to be indexed."""

    @property
    def depth(self) -> int:
        return parent.depth + 1 if isinstance(parent := self.parent(), PlaceItem) else 0

    @property
    def figure(self) -> str:
        row = self.row
        if row.trouble or row.count is None:
            return row.trouble
        if self.unread and self.unread == row.count:
            return "waits"
        return percent(min(1 - self.unread / row.count, 0.99)) if self.unread else f"{row.count:,}"

    def show(self, row: PlaceRow, unread: int) -> None:
        self.row, self.unread = row, unread
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        self.setChildIndicatorPolicy(policy.ShowIndicator if row.opens else policy.DontShowIndicator)
        count = "" if row.count is None else plural(row.count, "asset")
        state = ", ".join(
            filter(None, (count, row.trouble, f"{unread:,} still to be indexed" if unread else ""))
        )
        self.setText(0, printable(row.title))
        self.setData(0, _Role.AccessibleDescriptionRole, state)
        lines = filter(None, (row.title, state, *row.hint.splitlines()))
        self.setToolTip(0, tooltip("\n".join(map(printable, lines))))


class PlaceTree(QTreeWidget):
    """Lets the user choose a place, drag all that it holds, and drop downloads into the library."""

    picked = Signal()
    """By a click or Enter, rather than by passing over it."""

    def __init__(self, entries: Entries, tile_painter: TilePainter, actions: PlaceActions) -> None:
        super().__init__()
        self.drop_target: Place | None = None
        self._entries, self._tile_painter, self._actions = entries, tile_painter, actions
        self._workspace = workspace = entries.workspace
        self._outline = PlaceOutline(workspace)
        self._opened: dict[Place, bool] = {}
        self._syncing = self._pressed = False
        self._follow = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follow.timeout.connect(self.refresh)
        self.setAccessibleName("Places")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(0)
        self.setItemDelegate(PlaceDelegate(self, tile_painter))
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.itemExpanded.connect(lambda item: self._set_open(item, True))
        self.itemCollapsed.connect(lambda item: self._set_open(item, False))
        self.currentItemChanged.connect(self._choose_current)
        actions.place_changed.connect(self.refresh)
        project, library = workspace.project, workspace.library
        library.relisted.connect(self._refresh_soon)
        library.progressed.connect(self._refresh_soon)
        workspace.listen(project.catalogue.rescanned, self._refresh_soon)
        workspace.listen(project.recipes.changed, self.refresh)
        workspace.listen(library.contents.document.changed, lambda _: self.refresh())

    def item_of(self, place: Place) -> PlaceItem | None:
        pending = [self.invisibleRootItem()]
        while pending:
            item = pending.pop()
            if isinstance(item, PlaceItem) and item.row.place == place:
                return item
            pending += filter(None, map(item.child, range(item.childCount())))
        return None

    def refresh(self) -> None:
        if self.isVisible():
            self._syncing = True
            self._fill(self.invisibleRootItem(), self._outline.rows())
            if not self._pressed and (item := self.item_of(self._actions.place)) is not self.currentItem():
                self.setCurrentItem(item)  # type: ignore[arg-type]
            self._syncing = False
            self.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 60)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit()
        elif event.key() == Qt.Key.Key_Delete and isinstance(item, PlaceItem):
            self._actions.remove(item.row)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A place is shown on release, so that one can be dragged while another is on show."""
        point = event.position().toPoint()
        item = self.itemAt(point)
        if event.button() != Qt.MouseButton.LeftButton or not isinstance(item, PlaceItem):
            return
        if item.row.opens and point.x() < 6 + item.depth * _INDENT + _ARROW:
            item.setExpanded(not item.isExpanded())
        else:
            self._pressed = True
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed or not event.buttons():
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            super().mouseReleaseEvent(event)
            self._pressed = False
            self._choose_current()
            self.picked.emit()

    def startDrag(self, actions: Qt.DropAction) -> None:
        if isinstance(item := self.currentItem(), PlaceItem) and not item.row.place.search:
            held: list[Entry] = [*self._outline.assets(item.row.place), *self._outline.keys(item.row.place)]
            if drag := make_drag(self, self._entries, self._tile_painter, held):
                drag.exec(Qt.DropAction.CopyAction)
        self._pressed = False
        self.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(paths_from_mime(event.mimeData()) or library_keys_from_mime(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.drop_target, drop = self._drop_for(event)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(drop is not None)
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.drop_target = None
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        self.drop_target = None
        if drop := self._drop_for(event)[1]:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # After the drop has ended, or the program that it came from would hang on a dialog.
            self._workspace.tasks.post(drop)
        self.viewport().update()

    def _drop_for(self, event: QDropEvent) -> tuple[Place | None, Callable[[], object] | None]:
        """What is dropped on the game is imported. Files that are dropped anywhere else join the library."""
        workspace, item = self._workspace, self.itemAt(event.position().toPoint())
        paths, keys = paths_from_mime(event.mimeData()), library_keys_from_mime(event.mimeData())
        game = Place(Scope.GAME)
        on_game = isinstance(item, PlaceItem) and item.row.place.scope is Scope.GAME
        if on_game and self._outline.home == game and (keys or paths):
            return game, lambda: workspace.bring_requested.emit(keys or paths, None)
        return (Place(Scope.LIBRARY), lambda: self._actions.add(paths)) if paths else (None, None)

    def _refresh_soon(self) -> None:
        if not self._follow.isActive():
            self._follow.start()

    def _fill(self, parent: QTreeWidgetItem, rows: list[PlaceRow]) -> None:
        """Keeps the items that stay, and with them the scroll place and a press."""
        wanted = {row.place for row in rows}
        for at in reversed(range(parent.childCount())):
            if isinstance(child := parent.child(at), PlaceItem) and child.row.place not in wanted:
                parent.removeChild(child)
        for at, row in enumerate(rows):
            item = parent.child(at)
            if not (isinstance(item, PlaceItem) and item.row.place == row.place):
                item = PlaceItem()
                item.show(row, 0)
                parent.insertChild(at, item)
            if (row, unread := self._unread(item, row)) != (item.row, item.unread):
                item.show(row, unread)
            is_open = row.opens and self._opened.get(row.place, row.starts_open)
            if is_open or item.childCount():
                self._fill(item, self._outline.rows(row.place) if is_open else [])
            if item.isExpanded() != is_open:
                item.setExpanded(is_open)
        while child := parent.child(len(rows)):
            parent.removeChild(child)

    def _unread(self, item: PlaceItem, row: PlaceRow) -> int:
        library, place = self._workspace.library, row.place
        if not library.service.indexing or place.folder or not (kit := library.contents.kit(place.kit)):
            return 0
        if not self.visualItemRect(item).intersects(self.viewport().rect()):
            return item.unread
        # From a sample, since this is asked several times a second.
        step = len(kit.keys) // 100 + 1
        unread = sum(each.facts is None for each in library.items(kit.keys[::step]))
        return min(unread * step, row.count or 0)

    def _set_open(self, item: PlaceItem, is_open: bool) -> None:
        if not self._syncing:
            self._opened[item.row.place] = is_open
            if is_open:
                self.refresh()

    def _choose_current(self) -> None:
        if not (self._syncing or self._pressed) and isinstance(item := self.currentItem(), PlaceItem):
            self._actions.go_to(item.row.place)

    def _show_menu(self, point: QPoint) -> None:
        item = self.itemAt(point)
        menu = self._actions.menu(item.row if isinstance(item, PlaceItem) else None)
        menu.popup(self.viewport().mapToGlobal(point))


class PlaceDelegate(QStyledItemDelegate):
    """Paints a place: its arrow, glyph and title, and its count or how far it is indexed."""

    def __init__(self, tree: PlaceTree, tile_painter: TilePainter) -> None:
        super().__init__(tree)
        self._tree, self._tile_painter = tree, tile_painter

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not isinstance(item := self._tree.itemFromIndex(index), PlaceItem):
            return
        painter.save()
        painter.setFont(option.font)
        tile_painter, palette, row = self._tile_painter, colors(), item.row
        if row.place == self._tree.drop_target:
            state = QStyle.StateFlag
            option.state |= state.State_MouseOver | state.State_HasFocus | state.State_KeyboardFocusChange
        tile_painter.highlight(painter, option, option.rect.adjusted(4, 0, -4, 0), 5)
        rect = option.rect.adjusted(6 + item.depth * _INDENT, 0, -9, 0)
        if row.opens:
            arrow = "chevron-down" if item.isExpanded() else "chevron-right"
            tile_painter.glyph(painter, QRect(rect.x(), rect.y(), 14, rect.height()), arrow, palette.dim, 14)
        glyph = ("alert-circle-outline", palette.note) if row.trouble else (row.glyph, palette.dim)
        tile_painter.glyph(painter, QRect(rect.x() + 14, rect.y(), 16, rect.height()), *glyph)
        rect.adjust(35, 0, 0, 0)
        if item.unread and row.count:
            bar = QRect(rect.x(), rect.bottom() - 2, rect.width(), 2)
            painter.fillRect(bar, QColor(palette.border))
            painter.fillRect(
                bar.adjusted(0, 0, -bar.width() * item.unread // row.count, 0), QColor(palette.accent)
            )
        # The glyph tells of trouble too, so its word gives way to the name.
        if (
            not row.trouble
            or option.fontMetrics.horizontalAdvance(f"{row.title} {row.trouble}") < rect.width()
        ):
            rect.adjust(0, 0, -tile_painter.text(painter, rect, item.figure, palette.dim, RIGHT) - 5, 0)
        if not item.depth and not row.place.search:
            font = painter.font()
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
        tile_painter.text(painter, rect, row.title, palette.dim if row.trouble else palette.text)
        painter.restore()


class PlacesPanel(QWidget):
    """Shows the list of places, over the buttons that add to the library."""

    def __init__(
        self, entries: Entries, tile_painter: TilePainter, actions: PlaceActions, parent: QWidget | None
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName("Places")
        self.tree = PlaceTree(entries, tile_painter, actions)
        self.setFocusProxy(self.tree)
        self.add_menu = actions.add_menu
        self.add_button = tool_button(self.add_menu.menuAction(), with_text=True)
        self.add_button.setPopupMode(self.add_button.ToolButtonPopupMode.InstantPopup)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 4)
        layout.setSpacing(2)
        layout.addWidget(self.tree, 1)
        layout.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignHCenter)
