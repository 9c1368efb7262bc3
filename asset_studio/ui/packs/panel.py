"""The packs panel: the list of packs, beside the selected one's rows and the two overviews."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSplitter, QVBoxLayout, QWidget

from asset_studio.core.sources import is_url
from asset_studio.ui.desktop import open_with_default_app
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.packs.budget import BudgetPage
from asset_studio.ui.packs.contents import Contents
from asset_studio.ui.packs.download import DownloadPage
from asset_studio.ui.packs.matrix import Matrix
from asset_studio.ui.packs.pack_list import PackList
from asset_studio.ui.packs.served import ServedAssets
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.pack_menu import PackMenu
from asset_studio.ui.widgets.tab_page import OneLine, Strip, Tabs
from asset_studio.ui.workspace import Workspace


class PacksPanel(QWidget):
    """Lays out the pages on which packs are written."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Pack editor")
        self._workspace = workspace
        self._editor = PackEditor(workspace)
        self.packs = PackList(workspace)
        self.contents = Contents(workspace, self.packs.view_action)
        self.budget = BudgetPage(workspace)
        self.download = DownloadPage(workspace)
        self.matrix = Matrix(workspace)
        self.tabs = Tabs("Pack editor pages")
        self.tabs.add(self.contents, "Contents", self.contents.tools)
        self.tabs.add(self.matrix, "Overview", self.matrix.tools)
        self.tabs.add(self.budget, "Budget", self.budget.tools)
        self.tabs.add(self.download, "Download", self.download.tools)

        self.fault = OneLine("bad")
        open_button = QPushButton("Open in an editor")
        open_button.clicked.connect(self._open_file)
        self._fault_strip = Strip(self.fault, open_button, height=36)
        splitter = self._splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        splitter.addWidget(self.packs)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(1, 1)
        self._dragged = False
        splitter.splitterMoved.connect(self._keep_list_width)
        self.packs.model.dataChanged.connect(self._fit_list)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._fault_strip)
        layout.addWidget(splitter, 1)

        self._add_commands()
        workspace.pack_row_requested.connect(self._show_row)
        workspace.listen(workspace.project.packs.changed, self._show_fault)
        self._show_fault()
        if is_url(workspace.project.assets.root):
            ServedAssets(workspace)

    def sizeHint(self) -> QSize:
        return QSize(800, 250)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_list()

    def _keep_list_width(self) -> None:
        self._dragged = True

    def _fit_list(self) -> None:
        width = self.packs.sizeHint().width()
        if not self._dragged and width != self.packs.width():
            self._splitter.setSizes([width, self._splitter.width() - self._splitter.handleWidth() - width])

    def _add_commands(self) -> None:
        commands, selection = self._workspace.commands, self._workspace.selection
        for action in (
            self.packs.new_action,
            *self.packs.pack_actions,
            make_action(self, "Add by Name", self._type_name, "form-textbox", "Ctrl+L"),
            make_action(self, "Show Download Size", self._show_download, "download-outline"),
        ):
            commands.add("Packs", action)
        to_new = make_action(
            self, "New Pack…", lambda: self.packs.ask_new_pack(tuple(selection.names)), "plus"
        )
        self.add_menu = PackMenu("Add to Pack", self._workspace, self, self._add_selection, last=to_new)
        self.add_action = make_action(
            self, "Add to the Selected Pack", self._add_to_current, "playlist-plus", "Ctrl+P"
        )
        commands.add("Asset", self.add_action)
        commands.add("Asset", self.add_menu.menuAction())
        selection.changed.connect(self._enable_adding)
        self._enable_adding()

    def _enable_adding(self) -> None:
        for action in (self.add_action, self.add_menu.menuAction()):
            action.setEnabled(bool(self._workspace.selection.names))

    def _add_selection(self, pack: str) -> None:
        self._editor.add(pack, list(self._workspace.selection.names))
        self._workspace.selection.select_pack(pack)

    def _add_to_current(self) -> None:
        self.contents.add(list(self._workspace.selection.names))

    def _type_name(self) -> None:
        self.tabs.show_page(self.contents)
        self.contents.field.setFocus()

    def _show_download(self) -> None:
        self.tabs.show_page(self.download)
        self.download.treemap.setFocus()

    def _show_row(self, pack: str, row: int) -> None:
        self._workspace.selection.select_pack(pack)
        self.tabs.show_page(self.contents)
        self.contents.refresh()
        self.contents.show_row(row)

    def _show_fault(self) -> None:
        error = self._workspace.project.packs.error
        self._fault_strip.setVisible(error is not None)
        if error:
            self.fault.say(f"packs.toml: {error.cause}. {error.remedy} It is left as it is.", "bad")

    def _open_file(self) -> None:
        if path := self._workspace.project.packs.path:
            open_with_default_app(self._workspace, path)
