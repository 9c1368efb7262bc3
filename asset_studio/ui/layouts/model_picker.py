"""Picks the model to work on, where the browser is out of sight."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from asset_studio.core.text import printable
from asset_studio.targets.verdict import Kind
from asset_studio.ui.widgets.viewers.controls import Chooser
from asset_studio.ui.workspace import Workspace


class ModelPicker(Chooser):
    """Lists the game's meshes, and selects the one that is chosen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("The model to work on", 12)
        self._workspace = workspace
        self._names: list[str] = []
        self.setPlaceholderText("Pick a model")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda row: workspace.selection.select([self._names[row]]))
        workspace.selection.changed.connect(self._follow)
        workspace.listen(workspace.project.catalogue.rescanned, self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        names = [each.name for each in self._workspace.project.catalogue.assets if each.kind is Kind.MESH]
        if names != self._names:
            self._names = names
            self.clear()
            self.addItems([printable(name) for name in names])
        self._follow()

    def _follow(self) -> None:
        current = self._workspace.selection.current
        self.setCurrentIndex(self._names.index(current) if current in self._names else -1)
