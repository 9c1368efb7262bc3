"""The packs that list an asset, and the meshes that read it as a side file."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QTreeWidgetItem, QWidget

from asset_studio.core.text import printable
from asset_studio.targets.verdict import Kind
from asset_studio.ui.inspector.listing import Listing
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.workspace import Workspace

_DESTINATION = Qt.ItemDataRole.UserRole


class UsedBy(QWidget):
    """Lists what uses an asset. Activating a row goes to it. It is filled only while it is seen."""

    def __init__(self, workspace: Workspace, controller: PreviewController) -> None:
        super().__init__()
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self.list = Listing("Used by", columns=2)
        self.list.itemActivated.connect(self._go_to)
        self.hint = text_label("", "dim", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = QStackedLayout(self)
        self._layout.addWidget(self.list)
        self._layout.addWidget(self.hint)
        controller.changed.connect(self._fill)
        workspace.listen(self._project.rehearsal.changed, self._fill)
        workspace.listen(self._project.catalogue.judged, self._on_judged)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _on_judged(self, names: frozenset[str]) -> None:
        if self._may_be_side_file():
            self._fill()

    def _may_be_side_file(self) -> bool:
        asset = self._controller.asset
        return asset is not None and asset.kind in (Kind.IMAGE, Kind.FILE)

    def _fill(self) -> None:
        name, asset = self._controller.name, self._controller.asset
        if name is None or not self.isVisible():
            return
        self.list.clear()
        state, catalogue = self._project.packs.state, self._project.catalogue
        for pack in state.holders(name):
            loaded = "loaded" if self._project.rehearsal.is_loaded(pack) else "not loaded"
            self._add(pack, loaded, "package-variant-closed", state.by_name[pack].assets.index(name))
        if asset and self._may_be_side_file():
            for other in catalogue.assets:
                if (verdict := catalogue.verdict(other.name)) and asset.path in verdict.side_files:
                    self._add(other.name, "reads this file", "cube-outline", None)
        loadable = asset is not None and not asset.ignored
        self.hint.setText("In no pack. Drag it into one to load it." if loadable else "In no pack.")
        self._layout.setCurrentWidget(self.list if self.list.topLevelItemCount() else self.hint)

    def _add(self, name: str, remark: str, icon_name: str, pack_row: int | None) -> None:
        row = self.list.add_row(printable(name), remark)
        row.setIcon(0, icon(icon_name, "dim"))
        row.setData(0, _DESTINATION, (name, pack_row))

    def _go_to(self, row: QTreeWidgetItem) -> None:
        name, pack_row = row.data(0, _DESTINATION)
        if pack_row is None:
            self._workspace.selection.select([name])
        else:
            self._workspace.pack_row_requested.emit(name, pack_row)
