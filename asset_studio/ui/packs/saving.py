"""Saving packs.toml, following changes made to it outside, and keeping unsaved work safe."""

import logging
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.core.errors import AssetError
from asset_studio.project.packs.recovery import Recovery
from asset_studio.project.packs.state import PackSet
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.workspace import Workspace

_KEEP_AFTER_MS = 300

_log = logging.getLogger(__name__)


class PackSaving(QObject):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._window = parent
        self._packs = packs = workspace.project.packs
        self._agreed = packs.state
        """The last packs that the editor and the file both had."""
        self._asking = False
        self._has_copy = False
        self._recovery = Recovery(str(packs.path.resolve()) if packs.path else workspace.project.assets.root)
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_in_background)
        self.save_action = make_action(self, "Save Packs", self.save, "content-save-outline", "Ctrl+S")
        workspace.listen(packs.changed, self._on_changed)
        workspace.packs_file_changed.connect(self._follow_file)
        workspace.closing.connect(self._timer.stop)
        workspace.tasks.run(lambda: self._recovery.find(packs.saved), self._offer_recovery)
        self._on_changed()

    def save(self, on_saved: Callable[[], object] = lambda: None) -> None:
        if self._packs.path is None:
            self._choose_file(on_saved)
            return
        try:
            self._packs.save()
        except AssetError as error:
            if error.code == "packs-changed":
                self._packs.reread()
                self._ask_which_side(lambda: self.save(on_saved))
            else:
                self._workspace.report(error)
            return
        self._workspace.notify(f"Saved {self._packs.path}")
        on_saved()

    def confirm_close(self, on_proceed: Callable[[], object]) -> None:
        """Calls `on_proceed` once nothing would be lost unasked; never, if the user cancels."""

        def discard() -> None:
            self._drop_copy()
            on_proceed()

        if not self._packs.dirty:
            on_proceed()
            return
        choices = {"Save": lambda: self.save(on_proceed), "Discard": discard}
        ask(self._window, "Save the packs?", "The packs have changes that are not in packs.toml.", choices)

    def keep_unsaved(self) -> None:
        """Writes the recovery copy now. It never raises, since it is called when things have gone wrong."""
        if self._packs.dirty:
            try:
                self._keeper()()
            except AssetError:
                _log.exception("the unsaved packs could not be kept")

    def _keeper(self) -> Callable[[], None]:
        self._has_copy = True
        return self._recovery.keeper(self._packs.state, self._packs.saved)

    def _keep_in_background(self) -> None:
        def warn(error: Exception) -> None:
            self._workspace.notify(f"Unsaved packs have no recovery copy: {error}")

        self._workspace.tasks.run(self._keeper(), lambda _: None, warn)

    def _drop_copy(self) -> None:
        self._timer.stop()
        if self._has_copy:
            self._has_copy = False
            self._recovery.discard()

    def _on_changed(self) -> None:
        packs = self._packs
        self.save_action.setEnabled(packs.dirty or not packs.exists)
        if not packs.dirty:
            self._agreed = packs.state
            self._drop_copy()
        elif not self._timer.isActive():
            self._timer.start()

    def _offer_recovery(self, state: PackSet | None) -> None:
        if state is None or self._packs.dirty:
            return
        choices = {
            "Restore": lambda: self._restore(state),
            "Discard": self._recovery.discard,
        }
        text = "This game was last closed with changes to its packs that were not saved."
        ask(self._window, "Restore the unsaved packs?", text, choices)

    def _restore(self, state: PackSet) -> None:
        self._has_copy = True
        self._replace("Restore unsaved packs", state)

    def _follow_file(self) -> None:
        packs = self._packs
        # Not `dirty`: an editor that deletes the file and writes it again would seem to clash with us.
        edited = packs.state != self._agreed
        if not packs.reread() or not packs.dirty:
            return
        if not packs.exists:
            self._workspace.notify("packs.toml is gone. Its packs are still here: save to write it again.")
        elif not edited:
            self._reload()
        elif packs.saved != self._agreed:
            self._ask_which_side(None)

    def _ask_which_side(self, keep_mine: Callable[[], object] | None) -> None:
        if self._asking:
            return
        text = "Another program has changed packs.toml, and the packs here have unsaved changes too."
        choices = {"Keep mine": keep_mine, "Reload the file": self._reload}
        self._asking = True
        dialog = ask(self._window, "packs.toml has changed", f"{text} A reload can be undone.", choices)
        dialog.finished.connect(lambda _: setattr(self, "_asking", False))

    def _reload(self) -> None:
        self._replace("Reload packs.toml", self._packs.saved)
        self._workspace.notify("Reloaded packs.toml")

    def _replace(self, label: str, state: PackSet) -> None:
        self._workspace.do(label, self._packs.edit(state))

    def _choose_file(self, on_saved: Callable[[], object]) -> None:
        def save_as(path: str) -> None:
            self._packs.path = Path(path)
            self.save(on_saved)

        dialog = QFileDialog(
            self._window, "A zip or a URL is read-only: save its packs as", filter="Packs (*.toml)"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("packs.toml")
        dialog.fileSelected.connect(save_as)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
