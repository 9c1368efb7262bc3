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
    select: Sequence[str]
    select_on_undo: Sequence[str]

    def apply(self) -> "_Followed":
        inverse = self.edit.apply()
        self.workspace.background.refresh()
        self.workspace.selection.select(self.select)
        return _Followed(self.workspace, inverse, self.select_on_undo, self.select)


def change_files(workspace: Workspace, label: str, edit: Edit, select: Sequence[str]) -> bool:
    """As `Workspace.do`. `select` names what is selected afterwards."""
    return workspace.do(label, _Followed(workspace, edit, select, workspace.selection.names))
