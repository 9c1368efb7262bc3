"""Saving packs.toml, and following changes made to it outside."""

import stat
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors
from asset_studio.core.text import printable
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.pool import TIME_LIMIT
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.source.exports import existing_exports
from asset_studio.ui.exporting import export_job
from asset_studio.ui.packs.recovery import PackRecovery
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.widgets.lists import lines
from asset_studio.ui.workspace import Workspace


class PackSaving(QObject):
    """The Save command, and each question about packs.toml: unsaved, in conflict, read-only or moved."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._window = parent
        self._packs = workspace.project.packs
        self._asking = False
        self._exporting: Callable[[Runner], list[Path]] | None = None
        self._on_disk = self._packs.saved
        self._recovery = PackRecovery(workspace, parent)
        self.save_action = make_action(self, "Save Packs", self.save, "content-save-outline", "Ctrl+S")
        workspace.listen(self._packs.changed, self._on_changed)
        workspace.packs_file_changed.connect(self._follow_file)
        workspace.listen(workspace.project.history.changed, self._on_edited)
        workspace.closing.connect(self._finish_exporting)
        self._on_changed()

    def save(self, on_saved: Callable[[], object] = lambda: None) -> None:
        if self._packs.path is None:
            self._choose_file("A zip or a URL is read-only: save its packs as", on_saved)
            return
        try:
            self._packs.save()
        except AssetError as error:
            self._on_not_saved(error, on_saved)
            return
        self._workspace.notify(f"Saved {self._packs.path}")
        self._export_again()
        on_saved()

    def confirm_close(self, on_proceed: Callable[[], object]) -> None:
        """Calls `on_proceed` once nothing would be lost unasked; never, if the user cancels."""

        def discard() -> None:
            self._recovery.drop()
            on_proceed()

        if not self._packs.dirty:
            on_proceed()
            return
        choices = {"Save": lambda: self.save(on_proceed), "Discard": discard}
        ask(self._window, "Save the packs?", "The packs have changes that are not in packs.toml.", choices)

    def keep_unsaved(self) -> None:
        """Writes the recovery copy now, and never raises."""
        self._recovery.keep()

    def _on_edited(self) -> None:
        """Renaming a file, or undoing that, writes packs.toml with no Save."""
        if self._packs.saved != self._on_disk and not self._packs.dirty:
            self._export_again()

    def _export_again(self) -> None:
        """Only the exports that the game has already."""
        workspace, self._on_disk = self._workspace, self._packs.saved

        def tell(written: list[Path]) -> None:
            self._exporting = None
            if written:
                names = ", ".join(each.name for each in written)
                workspace.notify(f"Saved packs.toml, and wrote {names} again")
                workspace.exported.emit()

        def fail(error: AssetError) -> None:
            self._exporting = None
            workspace.report(error)

        self._exporting = export_job(workspace, partial(existing_exports, workspace.project.location))
        workspace.decode(self._exporting, tell, fail, key=self)

    def _finish_exporting(self) -> None:
        """Closing drops every task, and a Save is often the last thing before it."""
        if write := self._exporting:
            self._workspace.tasks.cancel(self)
            with suppress(AssetError):  # no window is left to say so; `check` will
                write(self._workspace.workers.runner(Progress(), TIME_LIMIT))

    def _on_changed(self) -> None:
        self.save_action.setEnabled(self._packs.dirty or not self._packs.exists)

    def _on_not_saved(self, error: AssetError, on_saved: Callable[[], object]) -> None:
        path = printable(error.path)
        match error.code:
            case "packs-changed":
                self._ask_which_side(lambda: self.save(on_saved))
            case "read-only-file":
                choices = {"Make Writable and Save": lambda: self._make_writable(Path(error.path), on_saved)}
                ask(self._window, "Save the packs?", f"{path}\n\nThis file is marked read-only.", choices)
            case "folder-gone":
                text = "This folder was moved or deleted. Choose packs.toml where the game is now."
                choices = {"Save As…": lambda: self._choose_file("Save the packs as", on_saved)}
                ask(self._window, "Save the packs?", f"{path}\n\n{text}", choices)
            case _:
                self._workspace.report(error)

    def _make_writable(self, path: Path, on_saved: Callable[[], object]) -> None:
        def change_mode() -> None:
            with disk_errors(str(path)):
                path.chmod(path.stat().st_mode | stat.S_IWUSR)

        if self._workspace.attempt(change_mode):
            self.save(on_saved)

    def _follow_file(self) -> None:
        packs = self._packs
        if not packs.reread():
            return
        self._on_disk = packs.saved
        if packs.conflicts:
            self._ask_which_side(lambda: None)
        elif packs.exists:
            self._workspace.notify(
                "Reloaded packs.toml" + ("; your unsaved changes stay" if packs.dirty else "")
            )
        elif packs.dirty:
            self._workspace.notify("packs.toml is gone. Its packs are still here: save to write it again.")

    def _ask_which_side(self, on_settled: Callable[[], object]) -> None:
        packs = self._packs
        asked = packs.conflicts

        def settle(take_theirs: bool) -> None:
            self._asking = False
            if not set(packs.conflicts) <= set(asked):  # the file changed again behind the question
                self._ask_which_side(on_settled)
                return
            if packs.conflicts:
                theirs = packs.resolve()
                if take_theirs:
                    self._workspace.do("Take the file's changes", packs.edit(theirs))
            on_settled()

        if self._asking:
            return
        text = (
            f"Another program has changed packs.toml, and you have unsaved changes to the same things:\n\n"
            f"{lines(asked)}\n\nAll other changes are kept either way."
        )
        choices = {"Take the File's": lambda: settle(True), "Keep Mine": lambda: settle(False)}
        self._asking = True
        dialog = ask(self._window, "packs.toml has changed", text, choices)
        dialog.finished.connect(lambda _: setattr(self, "_asking", False))

    def _choose_file(self, title: str, on_saved: Callable[[], object]) -> None:
        def save_as(path: str) -> None:
            self._packs.move_to(Path(path))
            self.save(on_saved)

        dialog = QFileDialog(self._window, title, filter="Packs (*.toml)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # A file that is there is merged with, not replaced.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile("packs.toml")
        dialog.fileSelected.connect(save_as)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
