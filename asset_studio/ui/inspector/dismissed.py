"""The kinds of harmless finding that the user does not want to see in this game."""

import os

from PySide6.QtCore import QObject, Signal

from asset_studio.ui.settings import key_of_place
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace


class Dismissed(QObject):
    """Remembers the dismissed codes in the settings, and has the command that brings them back."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._key = key_of_place("dismissed", os.path.realpath(workspace.project.location.root))
        self.codes = frozenset(str(workspace.settings.value(self._key, "")).split())
        self.restore_action = make_action(
            self, "Bring Back Dismissed Findings", lambda: self._keep(frozenset())
        )
        self.restore_action.setEnabled(bool(self.codes))
        workspace.commands.add("View", self.restore_action)

    def add(self, code: str) -> None:
        self._keep(self.codes | {code})
        self._workspace.notify(
            f"Dismissed wherever it is harmless in this game. View > {self.restore_action.text()} undoes it."
        )

    def _keep(self, codes: frozenset[str]) -> None:
        self.codes = codes
        self._workspace.settings.setValue(self._key, " ".join(sorted(codes)))
        self.restore_action.setEnabled(bool(codes))
        self.changed.emit()
