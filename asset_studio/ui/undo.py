"""Undo and Redo, each named after its edit."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.project.documents.document import ConflictError
from asset_studio.project.documents.format import Precedence
from asset_studio.ui.widgets.basic import make_action, menu_text, tooltip
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.widgets.lists import lines
from asset_studio.ui.workspace import Workspace


class UndoActions(QObject):
    """The Edit menu's Undo and Redo. They ask before they overwrite what another program has written."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._window = parent
        self._history = history = workspace.project.history
        self.undo = make_action(self, "Undo", lambda: self._step("Undo", history.undo), "undo", "Ctrl+Z")
        self.redo = make_action(
            self, "Redo", lambda: self._step("Redo", history.redo), "redo", ["Ctrl+Shift+Z", "Ctrl+Y"]
        )
        workspace.commands.add("Edit", self.undo)
        workspace.commands.add("Edit", self.redo)
        workspace.listen(history.changed, self._refresh)
        self._refresh()

    def _step(self, verb: str, step: Callable[[], None]) -> None:
        try:
            step()
        except ConflictError as error:
            self._ask(verb, step, error)
        except AssetError as error:
            self._workspace.report(error)

    def _ask(self, verb: str, step: Callable[[], None], error: ConflictError) -> None:
        def go_on(side: Precedence) -> None:
            error.settle(side)
            self._step(verb, step)

        choices = {
            f"{verb} the Rest": lambda: go_on(Precedence.THEIRS),
            f"{verb} All": lambda: go_on(Precedence.OURS),
        }
        text = f"{verb} would overwrite what another program has changed since:\n\n{lines(error.conflicts)}"
        ask(self._window, verb, text, choices)

    def _refresh(self) -> None:
        for action, verb, label in (
            (self.undo, "Undo", self._history.undo_label),
            (self.redo, "Redo", self._history.redo_label),
        ):
            text = f"{verb} {label}" if label else verb
            action.setEnabled(label is not None)
            action.setText(menu_text(text))
            action.setToolTip(tooltip(text))
