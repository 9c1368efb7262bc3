"""The Nodes tab: the tree, over what the selected node holds."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from asset_studio.ui.inspector.details import DetailsTable
from asset_studio.ui.inspector.morph_sliders import MorphSliders
from asset_studio.ui.inspector.node_facts import node_facts
from asset_studio.ui.inspector.nodes import NodeTree
from asset_studio.ui.inspector.part_actions import PartActions
from asset_studio.ui.inspector.part_state import PartState
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, tab_after, tool_button, with_clear_button
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.viewers.controls import Bar, menu_button
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

_LEAST_TREE = 0.55
"""The share of the room that a long tree keeps."""


class NodePage(QWidget):
    """Lists a mesh's parts or nodes, with the morph sliders and the facts of the selected one."""

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self._controller, self._playback = controller, playback
        self.state = PartState(workspace, controller, self)
        self.filter = named("Filter the nodes", with_clear_button(QLineEdit(placeholderText="Filter")))
        self.every_node = make_action(self, "All Nodes", lambda _: self._fill(), checkable=True)
        self.every_node.setToolTip("Lists the joints and the empty nodes too")
        self.tree = NodeTree(self.state, controller)
        self.commands = PartActions(workspace, controller, self.state, self.tree)
        self.morphs: MorphSliders | None = None
        self.facts = DetailsTable()
        self._lay_out()

        self.filter.textChanged.connect(self._fill)
        self.tree.every_node_wanted.connect(self._list_selected)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._pop_up)
        self.facts.document().documentLayout().documentSizeChanged.connect(self._share_room)
        self.state.outline_changed.connect(self._fill)
        self.state.selected_changed.connect(self._describe)
        controller.changed.connect(self._start_afresh)
        self._fill()
        self._describe()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _lay_out(self) -> None:
        self._bar = Bar(
            self.filter, tool_button(self.every_node), menu_button(self.commands.menu, "dots-horizontal")
        )
        self.facts.setAccessibleName("The selected node")
        self.facts.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = QWidget()
        self._below = QVBoxLayout(body)
        self._below.addWidget(self.facts)
        self._scroll = named("Morph targets and facts", QScrollArea(widgetResizable=True))
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(body)
        self._lower = QFrame()
        self._lower.setProperty("role", "ruled")
        inside, column = QVBoxLayout(self._lower), QVBoxLayout(self)
        inside.addWidget(self._scroll)
        for widget in (self._bar, self.tree, self._lower):
            column.addWidget(widget, int(widget is self.tree))
        for layout in (self._below, inside, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        # So that a low panel squeezes the tree, and the tab does not ask the window for more room.
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.tree.setMinimumHeight(1)
        # A tab hands the keyboard to its first control, and H or Del typed into the filter would do nothing.
        self.setTabOrder(self.tree, self.filter)
        tab_after(self.tree, self._bar)

    def _start_afresh(self, again: bool) -> None:
        if not again:
            self.filter.clear()
            self.tree.scrollToTop()

    def _fill(self) -> None:
        has_parts = bool(self.state.outline.parts)
        self.every_node.setEnabled(has_parts)
        self.tree.fill(self.every_node.isChecked() or not has_parts, self.filter.text())
        self._share_room()

    def _list_selected(self) -> None:
        if not self.every_node.isChecked():
            self.every_node.trigger()
        if not all(self.tree.nodes.index_of(each).isValid() for each in self.state.selected):
            self.filter.clear()

    def _pop_up(self, point: QPoint) -> None:
        self.commands.menu.popup(self.tree.viewport().mapToGlobal(point))

    def _describe(self) -> None:
        state = self.state
        node = state.node(state.selected[-1]) if state.selected else None
        parent = state.outline.nodes[state.selected[-1]].parent if node else None
        self.facts.set_facts(
            node_facts(node, None if parent is None else state.outline.label(parent)) if node else ()
        )
        # With nothing selected, the first node that morphs shows that the model has targets.
        candidates = [node] if state.selected else map(state.node, state.outline.parts)
        morphing = next((each for each in candidates if each and each.morph_weights), None)
        if self.morphs and self.morphs.node is not morphing:
            self.morphs.hide()
            self.morphs.deleteLater()
            self.morphs = None
        if morphing and not self.morphs:
            self.morphs = MorphSliders(morphing, self._controller, self._playback)
            self._below.insertWidget(0, self.morphs)
            self.morphs.show()
            tab_after(self.tree, self.morphs)
        self.facts.setVisible(node is not None)
        self._lower.setVisible(node is not None or morphing is not None)
        self._share_room()

    def _share_room(self) -> None:
        self.facts.setFixedHeight(int(self.facts.document().size().height()) + 2)
        wanted = self.facts.height() * bool(self.facts.facts) + (
            self.morphs.sizeHint().height() if self.morphs else 0
        )
        room = self.height() - self._bar.sizeHint().height()
        rows = len(self.tree.nodes) * self.tree.sizeHintForRow(0) + 8
        self._lower.setMaximumHeight(max(0, min(wanted + 2, room - min(rows, int(room * _LEAST_TREE)))))
        self._scroll.setMinimumHeight(max(1, self._lower.maximumHeight() - 1))
