"""The packs that list an asset, the meshes that read it as a side file, and the code that names it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QTreeWidgetItem, QWidget

from asset_studio.core.text import printable
from asset_studio.project.source.code import code_language
from asset_studio.ui.desktop import open_code_file
from asset_studio.ui.inspector.listing import RowList
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label, tooltip
from asset_studio.ui.workspace import Workspace

_DESTINATION = Qt.ItemDataRole.UserRole


class UsedBy(QWidget):
    """Lists what uses an asset. Activating a row goes to it. It is filled only while it is seen."""

    def __init__(self, workspace: Workspace, controller: PreviewController) -> None:
        super().__init__()
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self.list = RowList("Used by", columns=2)
        self.list.itemActivated.connect(lambda row: row.data(0, _DESTINATION)())
        self.hint = text_label("", "dim", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(16)
        self._layout = QStackedLayout(self)
        self._layout.addWidget(self.list)
        self._layout.addWidget(self.hint)
        controller.changed.connect(self._fill)
        workspace.listen(self._project.rehearsal.changed, self._fill)
        workspace.usage.changed.connect(self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        name, asset = self._controller.name, self._controller.asset
        if name is None or not self.isVisible():
            return
        self.list.clear()
        workspace, state, usage = self._workspace, self._project.packs.state, self._workspace.usage.latest()
        for pack in state.holders(name):
            loaded = "loaded" if self._project.rehearsal.is_loaded(pack) else "not loaded"
            show = partial(workspace.pack_row_requested.emit, pack, state.by_name[pack].assets.index(name))
            self._add(pack, loaded, "package-variant-closed", show)
        if asset and usage and self._project.catalogue.get(name) == asset:
            for owner in usage.owners_of([asset]):
                self._add(
                    owner, "reads this file", "cube-outline", partial(workspace.selection.select, [owner])
                )
            for line in usage.lines_of([asset]):
                remark = "names it" if line.exact else "may name it"
                row = self._add(
                    line.place, remark, "code-braces", partial(open_code_file, workspace, line.file)
                )
                row.setToolTip(0, tooltip(str(line)))
        unused = "In no pack, and no code names it." if code_language(self._project) else "In no pack."
        remedy = " Drag it into a pack to load it." if asset and not asset.ignored else ""
        self.hint.setText(unused + remedy if usage else "Reading the code…")
        self._layout.setCurrentWidget(self.list if self.list.topLevelItemCount() else self.hint)

    def _add(self, name: str, remark: str, icon_name: str, go_there: Callable[[], object]) -> QTreeWidgetItem:
        row = self.list.add_row(printable(name), remark)
        row.setIcon(0, icon(icon_name, "dim"))
        row.setData(0, _DESTINATION, go_there)
        return row
