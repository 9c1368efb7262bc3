"""Says once that the store holds a source's only copy, and moves such sources into the game."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project.recipes.recipe import Recipe, hash_of
from asset_studio.project.recipes.status import RecipeStatus
from asset_studio.project.store.originals import FileEdit
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask_text
from asset_studio.ui.workspace import Workspace

MOVE = "Move into the Game…"


class StoredSources(QObject):
    """The warning about sources that git does not have, and the command that ends it."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._parent = workspace, parent
        self._warned_key = f"recipes/warned-{hash_of(workspace.project.location.address)}"
        self.action = make_action(self, "Move Sources into the Game…", self.ask, "folder-move-outline")
        self.action.setEnabled(False)
        workspace.commands.add("Asset", self.action)
        workspace.move_sources_requested.connect(self.ask)
        workspace.listen(workspace.project.recipes.statuses_changed, self._refresh)

    def ask(self) -> None:
        label = (
            f"A folder of the game for {plural(len(self._stored()), 'source')}. Commit it, "
            "and export there from now on: the assets follow."
        )
        ask_text(self._parent, "Move Sources", label, "art", self.move_to)

    def move_to(self, folder: str) -> None:
        from asset_studio.project.recipes.moving import stage_move_sources

        workspace, stored = self._workspace, self._stored()

        def finish(staged: tuple[FileEdit | None, dict[str, Recipe]]) -> None:
            edit, moved = staged
            if edit and workspace.do(edit.label, edit):
                workspace.notify(f"Moved {plural(len(moved), 'source')} to {printable(folder)}")

        workspace.tasks.run(lambda: stage_move_sources(workspace.project, stored, folder.strip()), finish)

    def _stored(self) -> list[RecipeStatus]:
        return [each for each in self._workspace.project.recipes.statuses.values() if each.only_in_store]

    def _refresh(self) -> None:
        workspace, stored = self._workspace, self._stored()
        self.action.setEnabled(bool(stored))
        if not stored:
            workspace.withdrawn.emit(MOVE)
        elif not workspace.settings.contains(self._warned_key):
            # No count: the banner may wait behind others while more is imported.
            whose = "several assets" if stored[1:] else printable(stored[0].asset.name)
            what = "the source of" if stored[0].stored_source else "a file that is added to"
            text = f"The game's only copy of {what} {whose} is in .asset-studio, which git ignores."
            workspace.offered_when_free.emit(
                text, MOVE, self.ask, lambda: workspace.settings.setValue(self._warned_key, True)
            )
