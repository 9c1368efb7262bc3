"""For a folder that is not laid out for rocco: offers the game's folders, then to import what lies around."""

from pathlib import Path

from PySide6.QtCore import QObject

from asset_studio.core.text import plural, printable
from asset_studio.formats.table import readable_kind
from asset_studio.project.detection import is_another_engines
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import loose_assets, missing_folders, stage_folders
from asset_studio.project.store.originals import FileEdit
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace

_CREATE = "Create Folders"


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
            self._workspace.tasks.run(lambda: _wanting(project), self._offer)

    def _offer(self, found: tuple[list[str], list[Path]]) -> None:
        workspace, (folders, loose) = self._workspace, found
        self.create_action.setEnabled(bool(folders))
        project = workspace.project
        is_download = not project.location.is_game and any(
            readable_kind(each.path) for each in project.catalogue.ignored
        )
        if not folders or is_download:
            workspace.withdrawn.emit(_CREATE)
        elif project.store.writable:
            listed = f"{', '.join(folders[:-1])} and {folders[-1]}"
            text = f"This folder is not laid out for rocco, which looks in {listed}. No file will be moved."
            workspace.offer(text, _CREATE, self.create)
        if loose and not folders:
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


def _wanting(project: Project) -> tuple[list[str], list[Path]]:
    """The folders to make, from the game's, and the loose files."""
    location = project.location
    game, root = location.game or Path(), location.assets_folder or Path()
    if root == game:
        # A new assets folder would become the root, and hide all that the game has.
        if location.has_root or is_another_engines(game):
            return [], []
        return missing_folders(project), loose_assets(project)
    above = "" if root.exists() else f"{project.packs.state.root or root.name}/"
    return [above + each for each in missing_folders(project)], loose_assets(project)
