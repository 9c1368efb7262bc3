"""The ways into an import: the dialog, a drop, and the commands for the library's selection."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.core.text import listing, printable
from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.widgets.file_dialogs import ASSETS, FILES, FOLDER, choose_paths
from asset_studio.ui.widgets.pack_menu import import_menu
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.importing.batch import PackPlace
    from asset_studio.jobs.importing.candidate import Candidate
    from asset_studio.ui.importing.dialog import ImportDialog
    from asset_studio.ui.importing.direct import DirectImport, DirectImporter

DETAILS = "Import Details…"
"""The button of the banner that says what an import lost."""
_LAST_FOLDER = "import/folder"


class ImportActions(QObject):
    """Opens the import dialog from the menu, and takes what is dropped on the game or on a pack."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.dialog: ImportDialog | None = None
        self._workspace = workspace
        self._parent = parent
        self.import_action = make_action(self, "Import…", lambda: self._choose(FILES), "import", "Ctrl+I")
        self.import_folder_action = make_action(
            self,
            "Import Folder…",
            lambda: self._choose(FOLDER),
            shortcut="Ctrl+Shift+I",
        )
        workspace.commands.add("File", self.import_action)
        workspace.commands.add("File", self.import_folder_action)
        self.selection_action = make_action(
            self, "Import Selection", lambda: self._import_selection(None), "import", "Ctrl+G"
        )
        self.into_pack_action = make_action(
            self, "Import into the Selected Pack", self._import_into_pack, "playlist-plus", "Ctrl+Shift+G"
        )
        self.pack_menu = import_menu(workspace, parent)
        for action in (self.selection_action, self.into_pack_action, self.pack_menu.menuAction()):
            set_keywords(action, "library add bring")
            action.setProperty("for_library", True)
            workspace.commands.add("Asset", action)
        workspace.import_requested.connect(self.open)
        workspace.bring_requested.connect(self.bring)
        workspace.selection.changed.connect(self._enable)
        # What an import lost is no longer so once it is undone, and no longer news after the next step.
        workspace.listen(workspace.project.history.changed, lambda: workspace.withdrawn.emit(DETAILS))
        self._enable()

    def open(self, paths: Sequence[str | Path]) -> None:
        if paths and not self.dialog and self._can_write():
            self._show_dialog([Path(path) for path in paths])

    def bring(self, things: Sequence[str], pack: "str | PackPlace | None") -> None:
        """Imports keys of the library and whole paths, with a dialog only if there is something to decide."""
        from asset_studio.jobs.importing.batch import PackPlace

        if not (things and self._can_write()):
            return
        if not self._workspace.can_import:
            self._workspace.notify("This folder is no game. Open a game to import into it.")
        else:
            self._direct.add(things, PackPlace(pack) if isinstance(pack, str) else pack)

    @cached_property
    def _direct(self) -> "DirectImporter":
        from asset_studio.ui.importing.direct import DirectImporter

        importer = DirectImporter(self._workspace, self._parent)
        importer.undecided.connect(lambda drop: self._show_dialog(drop).finished.connect(importer.resume))
        importer.clips_left.connect(self._offer_clips)
        return importer

    def _can_write(self) -> bool:
        return self._workspace.attempt(self._workspace.project.store.check_writable)

    def _show_dialog(self, what: "Sequence[Path] | DirectImport") -> "ImportDialog":
        from asset_studio.ui.importing.dialog import ImportDialog

        self.dialog = ImportDialog(self._workspace, self._parent, what)
        self.dialog.finished.connect(self._forget)
        self.dialog.clips_left.connect(self._offer_clips)
        self.dialog.open()
        return self.dialog

    def _import_selection(self, pack: str | None) -> None:
        self.bring(self._workspace.selection.library_keys, pack)

    def _import_into_pack(self) -> None:
        workspace = self._workspace
        self._import_selection(
            workspace.selection.pack or workspace.project.packs.state.free_pack_name("pack")
        )

    def _enable(self) -> None:
        for action in (self.selection_action, self.into_pack_action, self.pack_menu.menuAction()):
            action.setEnabled(self._workspace.can_import_selection)

    def _offer_clips(self, candidates: Sequence["Candidate"], is_wanted: bool) -> None:
        if is_wanted:
            self._add_clips(candidates)
            return
        names = printable(listing(each.stem for each in candidates))
        text = f"{names} {'hold' if candidates[1:] else 'holds'} only clips, which play only on a character."
        self._workspace.offer(text, "Add to a Character…", lambda: self._add_clips(candidates))

    def _add_clips(self, candidates: Sequence["Candidate"]) -> None:
        self._workspace.unpacked.fetch(candidates, self._workspace.add_clips_requested.emit)

    def _forget(self) -> None:
        self.dialog = None

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        if self._can_write():
            choose_paths(self._parent, "Import", mode, self.open, offered=ASSETS, remembered_as=_LAST_FOLDER)
