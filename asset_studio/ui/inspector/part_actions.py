"""The commands for the selected parts, and their keys in the viewport."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.ui.inspector.part_saving import save_parts
from asset_studio.ui.inspector.part_state import PartState
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import set_keywords
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.tool import ViewportTool
from asset_studio.ui.workspace import Workspace


class PartActions(ViewportTool):
    """Hides, isolates, drops and saves the selected parts. Its keys work in the tree and on the mesh page."""

    def __init__(
        self, workspace: Workspace, controller: PreviewController, state: PartState, tree: QWidget
    ) -> None:
        super().__init__(tree)
        self._workspace, self._controller, self._state, self._tree = workspace, controller, state, tree
        action: Callable[..., QAction] = partial(local_action, tree)
        drop_keys = ["Del", "Ctrl+Backspace"] if sys.platform == "darwin" else "Del"
        self.hide_action = action("Hide or Show Part", self._hide, "eye-off-outline", "H")
        self.isolate_action = action("Isolate Part", self._isolate, "target", ["Shift+H", "/"])
        self.show_action = action("Show All Parts", lambda: state.hide(()), "eye-outline", "Alt+H")
        self.drop_action = action("Drop Part", self._drop, "delete-outline", drop_keys)
        self.save_action = action("Save Part as an Asset", lambda: self._save(state.selected), "export")
        self.save_each_action = action(
            "Save Each Part as an Asset", lambda: self._save(state.outline.pieces()), "call-split"
        )
        self.attach_action = action("Attach Prop…", self._attach, "paperclip")
        set_keywords(self.save_each_action, "split separate extract")
        self._view_actions = (self.hide_action, self.isolate_action, self.show_action)
        self.menu = QMenu("Part", tree)
        for name, group in (
            ("View", self._view_actions),
            ("Asset", (self.drop_action, self.save_action, self.save_each_action)),
        ):
            self.menu.addActions(group)
            self.menu.addSeparator()
            for each in group:
                workspace.commands.add(name, each)
        self.menu.addAction(self.attach_action)
        state.marks_changed.connect(self._enable)
        state.selected_changed.connect(self._enable)
        self._enable()
        controller.add_tool(self)
        (self.viewport.parentWidget() or self.viewport).installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes these keys before the page's own. Del on a mesh must never reach the file's Delete."""
        is_press = event.type() == QEvent.Type.KeyPress
        if not (is_press or event.type() == QEvent.Type.ShortcutOverride) or not isinstance(event, QKeyEvent):
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(event.key() | modifiers.value)
        action = next(
            (each for each in (*self._view_actions, self.drop_action) if keys in each.shortcuts()), None
        )
        if action is self.drop_action and self._controller.mesh:
            if is_press and not event.isAutoRepeat():
                self._drop()
        elif action is None or not action.isEnabled():
            return False
        elif is_press:
            action.trigger()
        event.accept()
        return True

    def _kept_parts(self) -> set[int]:
        return self._state.outline.parts_under(self._state.selected) - self._state.dropped

    def _droppable(self) -> list[int]:
        """A joint is left out, so that a slip of the hand on the hips does not strip the whole figure."""
        state, nodes = self._state, self._state.outline.nodes
        tops = (
            each for each in state.selected if each in state.outline.holders and each not in state.dropped
        )
        return [each for each in tops if nodes[each].has_mesh or not nodes[each].is_joint]

    def _enable(self) -> None:
        state = self._state
        has_parts, can_edit = bool(self._kept_parts()), state.can_edit
        for action in (self.hide_action, self.isolate_action):
            action.setEnabled(has_parts)
        self.show_action.setEnabled(bool(state.hidden))
        self.drop_action.setEnabled(can_edit and bool(self._droppable()))
        self.save_action.setEnabled(can_edit and has_parts)
        self.save_each_action.setEnabled(can_edit and len(state.outline.parts) - len(state.dropped) > 1)
        has_joints = bool(state.model and state.model.joints)
        self.attach_action.setEnabled(can_edit and has_joints and self._controller.node is not None)

    def _hide(self) -> None:
        self._state.toggle_hidden(self._state.selected)

    def _isolate(self) -> None:
        others = set(self._state.outline.parts) - self._kept_parts()
        self._state.hide(() if others == self._state.hidden else others)

    def _drop(self) -> None:
        state, tops = self._state, self._droppable()
        if not state.can_edit:
            self._workspace.notify("This mesh cannot be edited here.")
        elif not tops:
            self._workspace.notify("Select a part to drop it. To delete the file, choose Asset > Delete.")
        else:
            before = state.dropped
            state.drop(tops)
            if count := len(state.dropped - before):
                what = printable(state.outline.label(tops[0])) if count == 1 else plural(count, "part")
                self._workspace.notify(
                    f"Dropped {what}. Apply writes the change, and its tick takes it back."
                )

    def _attach(self) -> None:
        self._controller.prop_dropped.emit(self._controller.node, None)

    def _save(self, tops: Sequence[int]) -> None:
        if asset := self._controller.asset:
            save_parts(self._workspace, asset, self._state, tops, self._tree)
