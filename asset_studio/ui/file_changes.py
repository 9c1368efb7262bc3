"""Makes the window follow a change to files at once, and again on undo and redo."""

from collections.abc import Sequence
from dataclasses import dataclass

from asset_studio.project.history import Edit
from asset_studio.ui.workspace import Workspace


@dataclass(frozen=True, slots=True)
class _Followed:
    """An edit of files that the browser and the selection follow at once."""

    workspace: Workspace
    edit: Edit
    select: Sequence[str] | None
    select_on_undo: Sequence[str] | None

    def apply(self) -> "_Followed":
        inverse = self.edit.apply()
        self.workspace.background.refresh()
        if self.select is not None:
            self.workspace.selection.select(self.select)
        return _Followed(self.workspace, inverse, self.select_on_undo, self.select)


def change_files(workspace: Workspace, label: str, edit: Edit, select: Sequence[str] | None) -> bool:
    """As `Workspace.do`. `select` names what is selected afterwards. None leaves the selection alone."""
    before = None if select is None else workspace.selection.names
    return workspace.do(label, _Followed(workspace, edit, select, before))
