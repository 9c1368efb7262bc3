"""The ways into the repair dialog."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.project.catalogue import Status
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.repair.dialog import RepairDialog


class RepairActions(QObject):
    """The commands that open the repair dialog, one at a time."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.dialog: RepairDialog | None = None
        self._workspace = workspace
        self._parent = parent
        self.repair_action = make_action(
            self, "Repair…", lambda: self.open(workspace.selection.names), "wrench-outline", "Ctrl+R"
        )
        self.repair_failing_action = make_action(self, "Repair All That Fail…", self.open_failing, "auto-fix")
        workspace.commands.add("Asset", self.repair_action)
        workspace.commands.add("Asset", self.repair_failing_action)
        workspace.repair_requested.connect(self.open)
        workspace.selection.changed.connect(self._refresh)
        workspace.listen(workspace.project.catalogue.rescanned, self._refresh)
        self._refresh()

    def open(self, names: Sequence[str], only_failing: bool = False) -> None:
        from asset_studio.ui.repair.dialog import RepairDialog

        workspace = self._workspace
        assets = [asset for name in names if (asset := workspace.project.catalogue.get(name))]
        if self.dialog or not workspace.attempt(workspace.project.store.check_writable):
            return
        if not assets:
            workspace.notify("No asset fails" if only_failing else "Select the files to repair")
            return
        self.dialog = RepairDialog(workspace, self._parent, assets, only_failing)
        self.dialog.finished.connect(self._forget)
        self.dialog.open()

    def open_failing(self) -> None:
        """Those that are not judged yet go in too, and drop out if they load."""
        catalogue = self._workspace.project.catalogue
        suspects = (Status.FAILS, Status.PENDING)
        self.open([each.name for each in catalogue.assets if catalogue.status(each.name) in suspects], True)

    def _forget(self) -> None:
        self.dialog = None

    def _refresh(self) -> None:
        catalogue = self._workspace.project.catalogue
        self.repair_action.setEnabled(any(map(catalogue.get, self._workspace.selection.names)))
