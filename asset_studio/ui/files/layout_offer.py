"""For a folder that is not laid out for rocco: offers the game's folders, then to import what lies around."""

from pathlib import Path

from PySide6.QtCore import QObject

from asset_studio.core.text import plural, printable
from asset_studio.project.store.file_actions import loose_assets, missing_folders, stage_folders
from asset_studio.project.store.originals import FileEdit
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace


class LayoutOffer(QObject):
    """Offers to create the folders that the engine looks in, and to import what lies loose."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.create_action = make_action(
            self, "Create the Game's Folders", self.create, "folder-plus-outline"
        )
        self.create_action.setEnabled(False)
        workspace.commands.add("File", self.create_action)
        workspace.listen(workspace.project.target_changed, self._look)
        self._look()

    def create(self) -> None:
        self._workspace.tasks.run(lambda: stage_folders(self._workspace.project), self._make, key=self)

    def _look(self) -> None:
        project = self._workspace.project
        if project.location.assets_folder is None:
            text = f"{printable(project.location.title)} is read-only: you can look, but not change it."
            self._workspace.tasks.post(lambda: self._workspace.notify(text))
        else:
            self._workspace.tasks.run(lambda: (missing_folders(project), loose_assets(project)), self._offer)

    def _offer(self, found: tuple[list[str], list[Path]]) -> None:
        workspace, (folders, loose) = self._workspace, found
        self.create_action.setEnabled(bool(folders))
        if folders and workspace.project.store.writable:
            listed = f"{', '.join(folders[:-1])} and {folders[-1]}"
            text = f"This folder is not laid out for rocco, which looks in {listed}. No file will be moved."
            workspace.offer(text, "Create Folders", self.create)
        elif loose and not folders:
            files = plural(len(loose), "model or sound file")
            text = f"The game has no assets yet, but its folder holds {files}."
            game = [str(workspace.project.location.game)]
            workspace.offer(text, "Import…", lambda: workspace.import_requested.emit(game))

    def _make(self, edit: FileEdit) -> None:
        workspace, location = self._workspace, self._workspace.project.location
        if not workspace.do(edit.label, edit):
            return
        if location.assets_folder == location.game:
            workspace.open_requested.emit(str(location.game))  # its root is now the new assets folder
        else:
            workspace.notify("Created the game's folders")
            self._look()
