"""Takes back a change to files that was made before the game was opened, or on the command line."""

import time

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project.store.file_actions import take_back
from asset_studio.project.store.originals import FileEdit
from asset_studio.project.store.phases import Phase
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.workspace import Workspace

_FINISH = "Finish It"


class Restore(QObject):
    """Restore Originals, and the offer to finish a change that a kill cut short."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._parent = parent
        self.action = make_action(self, "Restore Originals…", self._find, "backup-restore")
        workspace.commands.add("Edit", self.action)
        self._look_for_unfinished()

    def _find(self) -> None:
        self._workspace.tasks.run(lambda: take_back(self._workspace.project), self._ask, key=self)

    def _ask(self, undo: FileEdit | None) -> None:
        if undo is None:
            self._workspace.notify("There is no change to files to take back")
            return
        record = undo.step.record
        when = time.strftime("%d %b %Y at %H:%M", time.localtime(record.time))
        count = plural(len(record.files) + len(record.moves), "path")
        text = f'The last change to files was "{printable(undo.label)}", on {when} ({count}). Take it back?'
        if undo.step.phase in (Phase.WAITING, Phase.UNDOING):
            text = f'"{printable(undo.label)}", of {when}, was taken back only in part. Take back the rest?'
        ask(self._parent, "Restore Originals", text, {"Restore": lambda: self._restore(undo)})

    def _restore(self, undo: FileEdit) -> None:
        workspace = self._workspace
        if change_files(workspace, f"Take back: {undo.label}", undo, ()):
            workspace.withdrawn.emit(_FINISH)
            workspace.notify(f"Took back: {printable(undo.label)}")
            self._look_for_unfinished()

    def _look_for_unfinished(self) -> None:
        workspace = self._workspace
        workspace.tasks.run(
            workspace.project.store.cut_short, self._offer, lambda error: workspace.notify(str(error))
        )

    def _offer(self, edits: list[FileEdit]) -> None:
        if edits:
            edit = edits[0]
            what = f'{"" if edit.forward else "The undo of "}"{printable(edit.label)}"'
            text = f"{what} was cut short, so the files and the packs may not agree."
            self._workspace.offer(text, _FINISH, lambda: self._finish(edit))

    def _finish(self, edit: FileEdit) -> None:
        if not edit.forward:
            self._restore(edit)
        elif change_files(self._workspace, edit.label, edit, ()):
            self._workspace.notify(f"Finished: {printable(edit.label)}")
            self._look_for_unfinished()
