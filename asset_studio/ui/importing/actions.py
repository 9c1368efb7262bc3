"""The ways into the import dialog."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.formats.kind import Kind
from asset_studio.formats.table import BY_SUFFIX
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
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
            self.dialog.open()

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
