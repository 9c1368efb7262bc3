"""What the inspector's tabs have in common."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeView, QTreeWidget, QTreeWidgetItem

from asset_studio.ui.widgets.basic import tooltip

View = TypeVar("View", bound=QTreeView)


def plain(view: View, accessible_name: str) -> View:
    view.setAccessibleName(accessible_name)
    view.setHeaderHidden(True)
    view.setFrameShape(QFrame.Shape.NoFrame)
    view.setIndentation(12)
    view.setProperty("role", "inset")
    return view


class RowList(QTreeWidget):
    """The list that the inspector's tabs are built on.

    A name that takes the room, then short columns set to the right.
    """

    def __init__(self, accessible_name: str, columns: int) -> None:
        super().__init__()
        plain(self, accessible_name)
        self.setColumnCount(columns)
        self.setRootIsDecorated(False)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def add_row(self, *texts: str, parent: QTreeWidgetItem | None = None) -> QTreeWidgetItem:
        row = QTreeWidgetItem(list(texts))
        row.setToolTip(0, tooltip(texts[0]))
        for column in range(1, self.columnCount()):
            row.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        (parent or self.invisibleRootItem()).addChild(row)
        return row

    def rows(self) -> list[QTreeWidgetItem]:
        return [row for index in range(self.topLevelItemCount()) if (row := self.topLevelItem(index))]
