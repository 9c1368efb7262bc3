"""The ways into the import dialog."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTemporaryDir
from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.core.text import listing, printable
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import BY_SUFFIX
from asset_studio.jobs.workers.running import Runner
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.importing.candidate import Candidate
    from asset_studio.ui.importing.dialog import ImportDialog

_LAST_FOLDER = "import/folder"
_SUFFIXES = (".zip", *(suffix for suffix, each in BY_SUFFIX.items() if each.read or each.kind is Kind.MESH))


class ImportActions(QObject):
    """Opens the import dialog, from the menu or from a drop."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.dialog: ImportDialog | None = None
        self._workspace = workspace
        self._parent = parent
        self.import_action = make_action(
            self, "Import…", lambda: self._choose(QFileDialog.FileMode.ExistingFiles), "import", "Ctrl+I"
        )
        self.import_folder_action = make_action(
            self,
            "Import Folder…",
            lambda: self._choose(QFileDialog.FileMode.Directory),
            shortcut="Ctrl+Shift+I",
        )
        workspace.commands.add("File", self.import_action)
        workspace.commands.add("File", self.import_folder_action)
        workspace.import_requested.connect(self.open)

    def open(self, paths: Sequence[str | Path]) -> None:
        from asset_studio.ui.importing.dialog import ImportDialog

        if (
            paths
            and not self.dialog
            and self._workspace.attempt(self._workspace.project.store.check_writable)
        ):
            self.dialog = ImportDialog(self._workspace, self._parent, [Path(path) for path in paths])
            self.dialog.finished.connect(self._forget)
            self.dialog.clips_left.connect(self._offer_clips)
            self.dialog.open()

    def _offer_clips(self, candidates: Sequence["Candidate"], is_wanted: bool) -> None:
        if is_wanted:
            self._add_clips(candidates)
            return
        names = printable(listing(each.stem for each in candidates))
        text = f"{names} {'hold' if candidates[1:] else 'holds'} only clips, which play only on a character."
        self._workspace.offer(text, "Add to a Character…", lambda: self._add_clips(candidates))

    def _add_clips(self, candidates: Sequence["Candidate"]) -> None:
        from asset_studio.jobs.step_files import on_disk

        scratch = Path(self._scratch.path())

        def work(run: Runner) -> list[str]:
            return [
                run(partial(on_disk, each.source, each.paths[0], scratch), each.origin) for each in candidates
            ]

        self._workspace.decode(work, self._workspace.add_clips_requested.emit, key=self)

    @cached_property
    def _scratch(self) -> QTemporaryDir:
        """Holds files out of zips, until the steps that name them are applied or the game is closed."""
        folder = QTemporaryDir()
        self._workspace.closing.connect(lambda: folder.remove())
        return folder

    def _forget(self) -> None:
        self.dialog = None

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        settings = self._workspace.settings
        if not self._workspace.attempt(self._workspace.project.store.check_writable):
            return
        chooser = QFileDialog(self._parent, "Import", str(settings.value(_LAST_FOLDER, "")))
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setFileMode(mode)
        if mode is QFileDialog.FileMode.ExistingFiles:
            patterns = " ".join(f"*{suffix}" for suffix in _SUFFIXES)
            chooser.setNameFilters(
                [f"Models, skies, sounds, pictures and zips ({patterns})", "All files (*)"]
            )

        def chosen() -> None:
            settings.setValue(_LAST_FOLDER, chooser.directory().path())
            self.open(chooser.selectedFiles())

        chooser.accepted.connect(chosen)
        chooser.open()
