"""The game and its packs as places to drop on, in a layout that does not show the list of packs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from asset_studio.core.text import printable
from asset_studio.ui.mime import names_from_mime
from asset_studio.ui.pack_editor import PackEditor, outside_things
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.pack_menu import ask_pack_name
from asset_studio.ui.workspace import Workspace

_PACK = Qt.ItemDataRole.UserRole
_CELL = QSize(150, 40)
_LABEL_WIDTH = 64
_MARGIN = 8


class DropBar(QFrame):
    """Floats over the bottom of the window for the length of a drag, so that nothing under the hand moves."""

    def __init__(self, workspace: Workspace, parent: QWidget, packs_in_sight: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._workspace, self._view, self._packs_in_sight = workspace, parent, packs_in_sight
        self.setProperty("role", "banner")
        self.setAcceptDrops(True)
        self.places = QListWidget()
        self.places.setAccessibleName("Places to drop on")
        self.places.setFlow(QListWidget.Flow.LeftToRight)
        self.places.setWrapping(True)
        self.places.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.places.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.places.setFrameShape(QFrame.Shape.NoFrame)
        label = text_label("Drop on", "strong")
        label.setFixedWidth(_LABEL_WIDTH)
        row = QHBoxLayout(self)
        row.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        row.setSpacing(0)
        row.addWidget(label)
        row.addWidget(self.places, 1)
        self.hide()
        QTimer.singleShot(0, self, self._watch_window)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The native window hears of a drag whichever widget takes it."""
        if isinstance(event, QDragEnterEvent):
            self._offer(bool(outside_things(event.mimeData())), bool(names_from_mime(event.mimeData())))
        elif event.type() in (QEvent.Type.DragLeave, QEvent.Type.Drop):
            QTimer.singleShot(0, self, self.hide)
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aim(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.places.clearSelection()

    def dropEvent(self, event: QDropEvent) -> None:
        if item := self._aim(event):
            mime = event.mimeData()
            take = partial(self._take, outside_things(mime), names_from_mime(mime))
            is_new = self.places.row(item) == self.places.count() - 1
            # A new pack is named now, since the list in which to rename it is out of sight.
            then = (
                partial(ask_pack_name, self._workspace, self._view, take)
                if is_new
                else partial(take, item.data(_PACK))
            )
            self._workspace.tasks.post(then)

    def _take(self, things: list[str], names: list[str], pack: str | None) -> None:
        from asset_studio.jobs.importing.batch import PackPlace

        if things:
            self._workspace.bring_requested.emit(
                things, PackPlace(pack, None, tuple(names)) if pack else None
            )
        elif pack and PackEditor(self._workspace).add(pack, names):
            self._workspace.notify(f"Added to {printable(pack)}")

    def _watch_window(self) -> None:
        if handle := self.window().windowHandle():
            handle.installEventFilter(self)

    def _offer(self, is_import: bool, has_names: bool) -> None:
        project = self._workspace.project
        if self._packs_in_sight() or not (is_import or has_names) or not self._workspace.can_import:
            return
        places: list[tuple[str, str, str | None]] = [("This game", "import", None)] if is_import else []
        places += [(printable(name), "package-variant-closed", name) for name in project.packs.state.by_name]
        self.places.clear()
        for text, picture, pack in (*places, ("New pack…", "plus", None)):
            item = QListWidgetItem(icon(picture), text, self.places)
            item.setData(_PACK, pack)
            item.setSizeHint(_CELL)
        room = self._view.size()
        across = max(1, (room.width() - _LABEL_WIDTH - 4 * _MARGIN) // _CELL.width())
        height = min(
            -(-self.places.count() // across) * _CELL.height() + 2 * _MARGIN + 4, room.height() * 2 // 3
        )
        self.setGeometry(0, room.height() - height, room.width(), height)
        self.show()
        self.raise_()

    def _aim(self, event: QDropEvent) -> QListWidgetItem | None:
        item = self.places.itemAt(self.places.viewport().mapFrom(self, event.position().toPoint()))
        self.places.clearSelection()
        if item:
            self.places.setCurrentItem(item)
            item.setSelected(True)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(item is not None)
        return item
