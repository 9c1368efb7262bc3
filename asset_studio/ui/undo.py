"""Undo and Redo, each named after its edit."""

from PySide6.QtCore import QObject

from asset_studio.ui.widgets.basic import make_action, menu_text, tooltip
from asset_studio.ui.workspace import Workspace


class UndoActions(QObject):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._history = history = workspace.project.history
        self.undo = make_action(self, "Undo", lambda: workspace.attempt(history.undo), "undo", "Ctrl+Z")
        self.redo = make_action(
            self, "Redo", lambda: workspace.attempt(history.redo), "redo", ["Ctrl+Shift+Z", "Ctrl+Y"]
        )
        workspace.commands.add("Edit", self.undo)
        workspace.commands.add("Edit", self.redo)
        workspace.listen(history.changed, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for action, verb, label in (
            (self.undo, "Undo", self._history.undo_label),
            (self.redo, "Redo", self._history.redo_label),
        ):
            text = f"{verb} {label}" if label else verb
            action.setEnabled(label is not None)
            action.setText(menu_text(text))
            action.setToolTip(tooltip(text))
