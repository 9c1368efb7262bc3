"""A mesh's node tree. Its selection is the viewport's, both ways."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeView

from asset_studio.ui.inspector.listing import plain
from asset_studio.ui.inspector.node_rows import EYE, NAME, NodeModel
from asset_studio.ui.inspector.part_state import PartState
from asset_studio.ui.mime import assets_from_mime
from asset_studio.ui.preview_controller import PreviewController

_OPEN_DEPTH = 12
_OPEN_NODES = 500
_DEEPEST_SHOWN = 200
"""Qt takes seconds to open a chain of thousands of nodes, so one deeper than this is not scrolled to."""
_EYE_WIDTH = 24
_Select = QItemSelectionModel.SelectionFlag


class NodeTree(QTreeView):
    """Shows a mesh's parts or all its nodes, and shares its selection with the viewport."""

    every_node_wanted = Signal()
    """A node that is not listed was selected, or a prop is being dragged to a joint."""

    def __init__(self, state: PartState, controller: PreviewController) -> None:
        super().__init__()
        plain(self, "Nodes")
        self._state, self._controller = state, controller
        self._following = False
        self._selected: tuple[int, ...] = ()
        self.nodes = NodeModel(state)
        self.setModel(self.nodes)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setAcceptDrops(True)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(_EYE_WIDTH)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setResizeContentsPrecision(0)
        header.moveSection(EYE, 0)
        header.resizeSection(EYE, _EYE_WIDTH)
        self.selectionModel().selectionChanged.connect(self._on_selected)
        self.verticalScrollBar().valueChanged.connect(self._fit_names)
        state.selected_changed.connect(self._follow_state)
        state.marks_changed.connect(self._mark)

    def fill(self, every_node: bool, search: str) -> None:
        mesh, scrolled = self._controller.mesh, self.verticalScrollBar().value()
        self._following = True
        self.nodes.engine_names = mesh.view.node_names if mesh else {}
        self.nodes.fill(every_node, search)
        self._mark()
        top = QModelIndex()
        if len(self.nodes) <= _OPEN_NODES:
            self.expandToDepth(_OPEN_DEPTH)
        else:
            for _ in range(_OPEN_DEPTH):
                if self.nodes.rowCount(top) == 1:
                    self.expand(top := self.nodes.index(0, NAME, top))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self._fit_names()
        self._following = False
        self._show_selected(scroll=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()
        # The facts that appear under the tree must not cover the row that they are about.
        if event.size().height() < event.oldSize().height() and len(self._selected) == 1:
            self._show_selected(scroll=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._state.selected:
            self._state.select(())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._press_eye(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._press_eye(event):
            super().mouseDoubleClickEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        model, mime = self._state.model, event.mimeData()
        if model and model.joints and (mime.hasUrls() or assets_from_mime(mime)):
            self.every_node_wanted.emit()
            _accept(event)
        else:
            event.ignore()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # it scrolls at the edges
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.selectionModel().select(index, _Select.ClearAndSelect | _Select.Rows)
            _accept(event)
        else:
            event.ignore()

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        index = self.indexAt(event.position().toPoint())
        if node := index.isValid() and self._state.node(index.internalId()):
            _accept(event)
            self._controller.prop_dropped.emit(node.index, event.mimeData())

    def _press_eye(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        if is_eye := index.column() == EYE and event.button() == Qt.MouseButton.LeftButton:
            self._state.toggle_hidden([index.internalId()])
        return is_eye

    def _mark(self) -> None:
        self.nodes.mark()
        self.viewport().update()

    def _fit_names(self) -> None:
        """At least as wide as the view, and wider for a deep tree."""
        self.setColumnWidth(NAME, max(self.sizeHintForColumn(NAME), self.viewport().width() - _EYE_WIDTH))

    def _on_selected(self) -> None:
        if not self._following:
            current = self.currentIndex().internalId()
            numbers = self.nodes.numbers_in(self.selectionModel().selection())
            self._following = True
            self._state.select(sorted(numbers, key=lambda number: number == current))
            self._following = False

    def _follow_state(self) -> None:
        """A new draft selects the same nodes again, which must not undo a search or a scroll."""
        before, self._selected = self._selected, self._state.selected
        if self._following or self._selected == before:
            return
        if self._selected and not self.nodes.index_of(self._selected[-1]).isValid():
            self.every_node_wanted.emit()
        self._show_selected(scroll=True)

    def _show_selected(self, scroll: bool) -> None:
        rows = [index for index in map(self.nodes.index_of, self._state.selected) if index.isValid()]
        self._following = True
        if rows and self.nodes.depth(rows[-1].internalId()) <= _DEEPEST_SHOWN:
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(rows[-1], _Select.NoUpdate)
            self.setAutoScroll(True)
            self.selectionModel().select(
                self.nodes.selection_of(self._state.selected), _Select.ClearAndSelect
            )
            if scroll:
                self._slide_to(rows[-1])
        else:
            self.clearSelection()
        self._following = False

    def _slide_to(self, index: QModelIndex) -> None:
        """A finger joint is indented past the edge of the panel."""
        self.scrollTo(index)
        self._fit_names()
        self.updateGeometries()
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() + self.visualRect(index).left() - self.viewport().width() // 2)


def _accept(event: QDropEvent) -> None:
    """As a copy: after a move, a file manager would delete the user's file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
