"""The Ship command, for the File menu and the toolbar."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.workspace import Workspace


class ShipActions(QObject):
    """Opens the Ship dialog, once the packs are saved. `save` saves them, then calls what it is given."""

    def __init__(
        self, workspace: Workspace, parent: QWidget, save: Callable[[Callable[[], object]], object]
    ) -> None:
        super().__init__(parent)
        self._workspace, self._parent, self._save = workspace, parent, save
        self.ship_action = make_action(self, "Ship…", self._start, "rocket-launch-outline", "Ctrl+Shift+B")
        self.ship_action.setEnabled(workspace.project.location.assets_folder is not None)
        set_keywords(self.ship_action, "release publish build optimise optimize compress credits")
        workspace.commands.add("File", self.ship_action)

    def _start(self) -> None:
        if not self._workspace.project.packs.dirty:
            self._open()
            return
        text = "The packs have changes that are not in packs.toml, and only what is saved ships."
        ask(self._parent, "Save the packs?", text, {"Save and Continue": lambda: self._save(self._open)})

    def _open(self) -> None:
        from asset_studio.ui.ship.dialog import ShipDialog

        if not self._workspace.closed:
            ShipDialog(self._workspace, self._parent).open()
