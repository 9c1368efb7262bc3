"""Takes back a change to files that was made before the game was opened, or on the command line."""

import time

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project.store.file_actions import take_back
from asset_studio.project.store.originals import FileEdit
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.workspace import Workspace


class Restore(QObject):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._parent = parent
        self.action = make_action(self, "Restore Originals…", self._find, "backup-restore")
        workspace.commands.add("Edit", self.action)

    def _find(self) -> None:
        store = self._workspace.project.store
        self._workspace.tasks.run(lambda: next(store.undo_edits(), None), self._ask, key=self)

    def _ask(self, undo: FileEdit | None) -> None:
        if undo is None:
            self._workspace.notify("There is no change to files to take back")
            return
        record = undo.step.record
        when = time.strftime("%d %b %Y at %H:%M", time.localtime(record.time))
        count = plural(len(record.files) + len(record.moves), "path")
        text = f'The last change to files was "{printable(undo.label)}", on {when} ({count}). Take it back?'
        ask(self._parent, "Restore Originals", text, {"Restore": lambda: self._restore(undo)})

    def _restore(self, undo: FileEdit) -> None:
        workspace = self._workspace
        if change_files(workspace, f"Take back: {undo.label}", take_back(workspace.project, undo), ()):
            workspace.notify(f"Took back: {printable(undo.label)}")
