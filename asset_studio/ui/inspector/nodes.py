"""A mesh's node tree. Its selection is the viewport's, both ways."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.text import plural, printable
from asset_studio.ui.inspector.listing import plain
from asset_studio.ui.preview_controller import PreviewController, node_label
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import Index

_ROOT = QModelIndex()
_OPEN_DEPTH = 12
_OPEN_NODES = 500
_DEEPEST_SHOWN = 200
"""Qt takes seconds to open a chain of thousands of nodes, so one deeper than this is not scrolled to."""


class NodeModel(QAbstractItemModel):
    """Gives the node tree its rows. An index's id is its node's index."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._model: Model | None = None
        self._engine_names: Mapping[int, str] = {}
        self._children: dict[int, list[int]] = {}
        self._places: dict[int, tuple[int, int]] = {}

    def set_model(self, model: Model | None, engine_names: Mapping[int, str]) -> None:
        self.beginResetModel()
        self._model, self._engine_names = model, engine_names
        self._children, self._places = {}, {}
        stack = [(-1, model.scene.children)] if model else []
        while stack:
            parent, nodes = stack.pop()
            rows = self._children[parent] = []
            # A node that the file lists twice stands in the tree once.
            for node in nodes:
                if node.index not in self._places:
                    self._places[node.index] = (parent, len(rows))
                    rows.append(node.index)
                    stack.append((node.index, node.children))
        self.endResetModel()

    def index_of(self, node: int | None) -> QModelIndex:
        return self.createIndex(self._places[node][1], 0, node) if node in self._places else _ROOT

    def depth(self, node: int) -> int:
        depth = 0
        while (node := self._places[node][0]) >= 0:
            depth += 1
        return depth

    def index(self, row: int, column: int, parent: Index = _ROOT) -> QModelIndex:
        rows = self._rows(parent)
        return self.createIndex(row, 0, rows[row]) if column == 0 and 0 <= row < len(rows) else _ROOT

    def parent(self, child: Index = _ROOT) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self._places[child.internalId()][0]) if child.isValid() else _ROOT

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows(parent))

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self._model is None or not index.isValid():
            return None
        node = self._model.all_nodes[index.internalId()]
        engine_name = self._engine_names.get(node.index)
        joint = node.index in self._model.joints
        match role:
            case Qt.ItemDataRole.DisplayRole:
                renamed = f"  →  {printable(engine_name)}" if engine_name else ""
                return node_label(node) + renamed + (f"  × {node.copies:,}" if node.instances else "")
            case Qt.ItemDataRole.ForegroundRole if node.hidden:
                return QColor(colors().dim)
            case Qt.ItemDataRole.DecorationRole if node.hidden:
                return icon("eye-off-outline", "dim")
            case Qt.ItemDataRole.DecorationRole:
                return icon("cube-outline" if node.mesh else "bone" if joint else "axis-arrow", "dim")
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(_describe(node, joint, engine_name))
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return _describe(node, joint, engine_name)
        return None

    def _rows(self, parent: Index) -> list[int]:
        return self._children.get(parent.internalId() if parent.isValid() else -1, [])


def _describe(node: Node, joint: bool, engine_name: str | None) -> str:
    words = [f"{'Joint' if joint else 'Node'} {node.index}."]
    if node.mesh:
        triangles = plural(sum(part.triangles for part in node.mesh.primitives), "triangle")
        words.append(f"{'Skinned' if node.skin else 'Rigid'} mesh of {triangles}.")
    if node.instances:
        words.append(f"It has {plural(node.copies, 'GPU instance')}.")
    if node.hidden:
        words.append("The file hides it.")
    if engine_name:
        words.append(f'The game must call it "{printable(engine_name)}".')
    return " ".join(words)


class NodeTree(QTreeView):
    """Shows a mesh's nodes, and shares its selection with the viewport."""

    def __init__(self, controller: PreviewController) -> None:
        super().__init__()
        plain(self, "Nodes")
        self._controller = controller
        self._following = False
        self.nodes = NodeModel(self)
        self.setModel(self.nodes)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setResizeContentsPrecision(0)
        self.selectionModel().selectionChanged.connect(self._on_selected)
        controller.changed.connect(self._fill)
        controller.node_changed.connect(self._follow_controller)
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # At least as wide as the view, and wider for a deep tree.
        self.header().setMinimumSectionSize(self.viewport().width())
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._controller.node is not None:
            self._controller.select_node(None)
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        mesh = self._controller.mesh
        model = mesh.authored.model if mesh and mesh.authored else None
        self.nodes.set_model(model, mesh.view.node_names if mesh else {})
        if model and len(model.all_nodes) <= _OPEN_NODES:
            self.expandToDepth(_OPEN_DEPTH)
        self._follow_controller()

    def _slide_to(self, index: QModelIndex) -> None:
        """A finger joint is indented past the edge of the panel."""
        self.resizeColumnToContents(0)
        self.updateGeometries()
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() + self.visualRect(index).left() - self.viewport().width() // 2)

    def _on_selected(self) -> None:
        if self._following:
            return
        self._controller.select_node(
            next((index.internalId() for index in self.selectionModel().selectedIndexes()), None)
        )

    def _follow_controller(self) -> None:
        index = self.nodes.index_of(self._controller.node)
        if index.isValid() and self.nodes.depth(index.internalId()) <= _DEEPEST_SHOWN:
            self.scrollTo(index)
            self.setCurrentIndex(index)
            self._slide_to(index)
        else:
            self._following = True
            self.clearSelection()
            self._following = False
