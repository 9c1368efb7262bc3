"""What a drag or the clipboard brings to a pack."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractItemView

from asset_studio.project.packs.pasting import pasted_names
from asset_studio.ui.mime import (
    NAMES,
    names_from_mime,
    names_to_mime,
)
from asset_studio.ui.pack_editor import outside_things
from asset_studio.ui.widgets.cells import CellModel, Index


class RowsMime(QMimeData):
    """Names, and the rows of the pack that they are dragged from."""

    def __init__(self, pack: str, rows: Sequence[int], names: Sequence[str]) -> None:
        super().__init__()
        plain = names_to_mime(list(names))
        for each in plain.formats():
            self.setData(each, plain.data(each))
        self.pack = pack
        self.rows = rows


def names_in(mime: QMimeData) -> list[str]:
    """Files from outside give none: those must be imported first."""
    return list(names_from_mime(mime)) or ([] if mime.hasUrls() else pasted_names(mime.text()))


class CopiesFiles(QObject):
    """Keeps a table from answering "move" to a file manager, which would then delete the files."""

    def __init__(self, table: QAbstractItemView) -> None:
        super().__init__(table)
        self._table = table
        table.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not event.mimeData().hasUrls():
            return False
        self._table.viewportEvent(event)
        event.setDropAction(Qt.DropAction.CopyAction)
        return True


class TakesNames(CellModel):
    """A table to drop names, the library's items and files on. A subclass gives `dropMimeData`."""

    def mimeTypes(self) -> list[str]:
        return [NAMES, "text/uri-list"]

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.CopyAction | Qt.DropAction.MoveAction

    def canDropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        return bool(names_in(data) or outside_things(data))
