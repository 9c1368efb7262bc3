"""Keeps unsaved packs safe from a crash, and offers those that an earlier one left."""

import logging

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.project.documents.format import Precedence
from asset_studio.project.packs.recovery import Recovery, Unsaved
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.widgets.lists import lines
from asset_studio.ui.workspace import Workspace

_KEEP_AFTER_MS = 300

_log = logging.getLogger(__name__)


class PackRecovery(QObject):
    """Writes this window's recovery copy soon after each edit, and asks about the copies of lost windows."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._window = parent
        self._packs = packs = workspace.project.packs
        self._recovery = Recovery(str(packs.path.resolve()) if packs.path else workspace.project.assets.root)
        self._found: Unsaved | None = None
        self._waits_for_file = False
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_in_background)
        workspace.listen(packs.changed, self._on_changed)
        workspace.closing.connect(self._close)
        self._look()

    def keep(self) -> bool:
        """Writes the copy now. It never raises, since it is called when things have gone wrong."""
        try:
            if self._packs.dirty:
                self._recovery.keeper(self._packs.state, self._packs.base)()
        except AssetError:
            _log.exception("the unsaved packs could not be kept")
            return False
        return True

    def drop(self) -> None:
        self._timer.stop()
        self._recovery.discard()

    def _close(self) -> None:
        self._timer.stop()
        self._recovery.close()
        self._release()

    def _release(self) -> None:
        if self._found:
            self._found.release()

    def _keep_in_background(self) -> None:
        def warn(error: Exception) -> None:
            self._workspace.notify(f"Unsaved packs have no recovery copy: {error}")

        self._workspace.tasks.run(
            self._recovery.keeper(self._packs.state, self._packs.base), lambda _: None, warn
        )

    def _on_changed(self) -> None:
        if not self._packs.dirty:
            self.drop()
        elif not self._timer.isActive():
            self._timer.start()
        if self._waits_for_file:
            self._look()

    def _look(self) -> None:
        # Edits cannot be laid over a file that does not read.
        self._waits_for_file = self._packs.error is not None
        if not self._waits_for_file:
            self._workspace.tasks.run(self._recovery.find, self._offer)

    def _offer(self, found: Unsaved | None) -> None:
        self._found = found
        if found is None:
            return
        merged = found.applied_to(self._packs, Precedence.OURS)
        if merged.state == self._packs.state:
            self._discard(found)
            return
        text = "This game was last closed with changes to its packs that were not saved."
        choices = {"Restore": lambda: self._restore(found, Precedence.THEIRS)}
        if merged.conflicts:
            text += f" Some of them conflict with packs.toml as it is now:\n\n{lines(merged.conflicts)}"
            choices = {
                "Restore the Rest": choices["Restore"],
                "Restore All": lambda: self._restore(found, Precedence.OURS),
            }
        choices["Discard"] = lambda: self._discard(found)
        ask(self._window, "Restore the unsaved packs?", text, choices).finished.connect(self._release)

    def _restore(self, found: Unsaved, side: Precedence) -> None:
        self._packs.reread()
        self._workspace.do(
            "Restore unsaved packs", self._packs.edit(found.applied_to(self._packs, side).state)
        )
        if self.keep():
            self._discard(found)

    def _discard(self, found: Unsaved) -> None:
        found.discard()
        self._found = None
        self._look()
