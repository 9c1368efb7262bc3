"""What a drag or the clipboard brings to a pack."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt

from asset_studio.project.packs.pasting import pasted_names
from asset_studio.ui.mime import NAMES, names_from_mime, names_to_mime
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
    """Files from outside give none: those are for the window to import."""
    return list(names_from_mime(mime)) or ([] if mime.hasUrls() else pasted_names(mime.text()))


class TakesNames(CellModel):
    """A table that names can be dropped on. A subclass gives `dropMimeData`."""

    def mimeTypes(self) -> list[str]:
        return [NAMES]

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.CopyAction | Qt.DropAction.MoveAction

    def canDropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        return bool(names_in(data))
