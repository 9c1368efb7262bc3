"""What the list of clips and the list of joints have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QHeaderView, QTreeWidget, QVBoxLayout, QWidget

from asset_studio.ui.widgets.fields import named

MARGIN = 12


def two_columns(name: str) -> QTreeWidget:
    rows = named(name, QTreeWidget(columnCount=2))
    rows.setRootIsDecorated(False)
    rows.setUniformRowHeights(True)
    rows.setFrameShape(QFrame.Shape.NoFrame)
    rows.setProperty("role", "inset")
    rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    rows.header().setStretchLastSection(False)
    rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    return rows


def above_list(column: QVBoxLayout, rows: QTreeWidget, first: QWidget, *others: QWidget) -> None:
    bar = QHBoxLayout()
    bar.setContentsMargins(MARGIN, 6, MARGIN, 6)
    bar.setSpacing(6)
    bar.addWidget(first, 1)
    for each in others:
        bar.addWidget(each)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    column.addLayout(bar)
    column.addWidget(rows, 1)
